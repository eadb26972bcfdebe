#include "base/os/atomic_file.hpp"

#include "base/os/file_status.hpp"
#include "base/os/filesystem.hpp"
#include "base/os/shared_file.hpp"
#include "base/os/windows/file_attributes.hpp"

// No file is without a name here, so all are staged under one.

namespace clfilter {
namespace {

bool is_remote(const Descriptor& file) {
    FILE_REMOTE_PROTOCOL_INFO protocol{};
    return GetFileInformationByHandleEx(windows::handle_of(file), FileRemoteProtocolInfo, &protocol,
                                        sizeof protocol);
}

} // namespace

/// A live writer has its staging file open, so one that can be had alone was left by a crash.
void AtomicFile::remove_if_abandoned(const std::string& name) {
    windows::open_path(
        name, {DELETE, OPEN_EXISTING, FILE_FLAG_DELETE_ON_CLOSE | FILE_FLAG_OPEN_REPARSE_POINT, 0});
}

std::string AtomicFile::target_of(const std::string& path) {
    if (windows::names_device(path))
        return path;
    std::error_code failure;
    // A file keeps its name, in whatever case or short form that was typed.
    const fs::path real = fs::canonical(path, failure);
    return failure ? path : real.native();
}

bool AtomicFile::names_descriptor(const std::string& path) {
    return path == standard_stream;
}

Descriptor AtomicFile::open_stream(const std::string& path) {
    return path == standard_stream ? duplicate(standard_output)
                                   : windows::open_path(path, {GENERIC_WRITE});
}

AtomicFile::AtomicFile(std::string path, Staging staging, std::size_t most_held,
                       const Descriptor* stream)
    : path_(std::move(path)), spool_(most_held) {
    if (staging == Staging::none)
        return;
    if (stream || names_stream(path_)) {
        stream_ = stream ? duplicate(stream->get()) : open_stream(path_);
        if (!stream_)
            fail();
        return;
    }
    target_ = target_of(path_);
    const auto status = status_of(target_);
    if (status && !status->is_regular)
        fail(system_cause(EISDIR));
    if (status ? !may(Right::write, target_) : errno != ENOENT)
        fail();
    // With the same rights, the staging file could be neither renamed nor removed.
    if (status && !windows::open_path(target_, {DELETE}) && errno == EACCES)
        fail();
    auto old = status ? windows::OldAttributes::of(target_) : std::nullopt;
    if (status && !old)
        fail();

    SECURITY_ATTRIBUTES security = old ? old->security() : SECURITY_ATTRIBUTES{sizeof security};
    const auto held = hold_interrupts();
    std::string name;
    for (int attempt = 0; !file_; ++attempt) {
        name = staging_name(target_, attempt);
        remove_if_abandoned(name);
        file_ = windows::open_path(name, {GENERIC_READ | GENERIC_WRITE, CREATE_NEW,
                                          old ? old->flags() : 0, windows::share_all, &security});
        // A name that is still being removed is denied.
        if (!file_ && errno != EEXIST && !(errno == EACCES && attempt < 2))
            fail();
    }
    name_.emplace(name);
    if (old)
        not_kept_ = old->finish(name, file_);
}

void AtomicFile::sync() {
    if (!sync_content(file_))
        fail();
    is_synced_ = true;
}

void AtomicFile::take_place() {
    // A server reports a full disk only then.
    if (!is_synced_ && (status_of(target_) || is_remote(file_)))
        sync();
    if (!name_ || !name_->rename_to(target_))
        fail();
    file_ = {}; // Its date is settled only then.
}

} // namespace clfilter
