#include "base/os/windows/file_attributes.hpp"

#include "base/sizes.hpp"

#include <memory>

namespace clfilter::windows {
namespace {

constexpr DWORD kept_attributes = FILE_ATTRIBUTE_HIDDEN | FILE_ATTRIBUTE_SYSTEM |
                                  FILE_ATTRIBUTE_NOT_CONTENT_INDEXED | FILE_ATTRIBUTE_ENCRYPTED;
constexpr DWORD owner_and_group = OWNER_SECURITY_INFORMATION | GROUP_SECURITY_INFORMATION;

/// Empty if it cannot be had.
std::vector<std::uint8_t> security_of(const Descriptor& file, SECURITY_INFORMATION parts) {
    DWORD size = 0;
    GetKernelObjectSecurity(handle_of(file), parts, nullptr, 0, &size);
    std::vector<std::uint8_t> bytes(size);
    if (size > 0 && !GetKernelObjectSecurity(handle_of(file), parts, bytes.data(), size, &size))
        bytes.clear();
    return bytes;
}

bool has_rights(const Descriptor& file) {
    DWORD features = 0;
    return !GetVolumeInformationByHandleW(handle_of(file), nullptr, 0, nullptr, nullptr, &features,
                                          nullptr, 0) ||
           (features & FILE_PERSISTENT_ACLS) != 0;
}

bool have_one_owner(std::vector<std::uint8_t>& a, std::vector<std::uint8_t> b) {
    PSID first = nullptr;
    PSID second = nullptr;
    BOOL is_default = FALSE;
    return !b.empty() && GetSecurityDescriptorOwner(a.data(), &first, &is_default) &&
           GetSecurityDescriptorOwner(b.data(), &second, &is_default) &&
           (!first || (second && EqualSid(first, second)));
}

/// Who may do what, wherever each rule has come from, and whether the folder's rules are barred.
std::string rules_in(std::vector<std::uint8_t> security) {
    BOOL is_present = FALSE;
    BOOL is_default = FALSE;
    ACL* list = nullptr;
    if (security.empty() ||
        !GetSecurityDescriptorDacl(security.data(), &is_present, &list, &is_default) || !list)
        return "";
    const auto control = reinterpret_cast<SECURITY_DESCRIPTOR_RELATIVE*>(security.data())->Control;
    std::string rules = (control & SE_DACL_PROTECTED) != 0 ? "barred" : "open";
    void* rule = nullptr;
    for (DWORD i = 0; GetAce(list, i, &rule); ++i) {
        static_cast<ACE_HEADER*>(rule)->AceFlags = 0;
        rules.append(static_cast<const char*>(rule), static_cast<ACE_HEADER*>(rule)->AceSize);
    }
    return rules;
}

bool copy_stream(const std::wstring& from, const std::wstring& to) {
    const Descriptor source = owned(
        CreateFileW(from.c_str(), GENERIC_READ, share_all, nullptr, OPEN_EXISTING, 0, nullptr));
    const Descriptor copy = owned(
        CreateFileW(to.c_str(), GENERIC_WRITE, share_all, nullptr, CREATE_ALWAYS, 0, nullptr));
    for (std::string block(64 * kibibyte, '\0'); source && copy;) {
        const std::ptrdiff_t count = read_fully(source.get(), block.data(), block.size());
        if (count <= 0 || !write_fully(copy.get(), block.data(), count))
            return count == 0;
    }
    return false;
}

} // namespace

std::optional<OldAttributes> OldAttributes::of(const std::string& path) {
    const Descriptor file = open_path(path, {READ_CONTROL | FILE_READ_ATTRIBUTES});
    if (!file)
        return std::nullopt;
    OldAttributes old;
    old.path_ = path;
    old.owners_ = security_of(file, owner_and_group);
    old.rights_ = security_of(file, DACL_SECURITY_INFORMATION);
    if (const DWORD cause = GetLastError(); old.rights_.empty() && has_rights(file)) {
        fail_with(cause);
        return std::nullopt;
    }
    if (!GetFileInformationByHandleEx(handle_of(file), FileBasicInfo, &old.basic_,
                                      sizeof old.basic_)) {
        fail_with();
        return std::nullopt;
    }
    if ((old.basic_.FileAttributes & FILE_ATTRIBUTE_READONLY) != 0) {
        errno = EACCES;
        return std::nullopt;
    }
    return old;
}

DWORD OldAttributes::flags() const {
    return basic_.FileAttributes & kept_attributes;
}

SECURITY_ATTRIBUTES OldAttributes::security() {
    return {sizeof(SECURITY_ATTRIBUTES), rights_.empty() ? nullptr : rights_.data(), FALSE};
}

NotKept OldAttributes::finish(const std::string& path, const Descriptor& file) {
    NotKept not_kept{.attributes = copy_streams_to(path)};
    FILE_BASIC_INFO dates{.CreationTime = basic_.CreationTime};
    SetFileInformationByHandle(handle_of(file), FileBasicInfo, &dates, sizeof dates);
    if (!owners_.empty() && !have_one_owner(owners_, security_of(file, owner_and_group))) {
        // Only an administrator may give a file away.
        const Descriptor owning = open_path(path, {WRITE_OWNER});
        not_kept.owner =
            !owning || !SetKernelObjectSecurity(handle_of(owning), owner_and_group, owners_.data());
    }
    if (!rights_.empty() && security_of(file, DACL_SECURITY_INFORMATION) != rights_) {
        // The mark of inheritance stays only on request.
        SECURITY_DESCRIPTOR_CONTROL& control =
            reinterpret_cast<SECURITY_DESCRIPTOR_RELATIVE*>(rights_.data())->Control;
        if ((control & SE_DACL_AUTO_INHERITED) != 0)
            control |= SE_DACL_AUTO_INHERIT_REQ;
        const Descriptor listing = open_path(path, {WRITE_DAC});
        if (listing) // A server's share may not allow it.
            SetKernelObjectSecurity(handle_of(listing), DACL_SECURITY_INFORMATION, rights_.data());
        if (rules_in(security_of(file, DACL_SECURITY_INFORMATION)) != rules_in(rights_))
            not_kept.attributes.emplace_back("ACL");
    }
    return not_kept;
}

std::vector<std::string> OldAttributes::copy_streams_to(const std::string& path) const {
    const std::wstring from = system_path(path_).value_or(L"");
    const std::wstring to = system_path(path).value_or(L"");
    std::vector<std::string> lost;
    WIN32_FIND_STREAM_DATA stream{};
    HANDLE search = FindFirstStreamW(from.c_str(), FindStreamInfoStandard, &stream, 0);
    if (search == INVALID_HANDLE_VALUE)
        return lost;
    const std::unique_ptr<void, decltype(&FindClose)> closed(search, FindClose);
    do {
        if (const std::wstring name = stream.cStreamName;
            name != L"::$DATA" && !copy_stream(from + name, to + name))
            lost.push_back(narrow(name));
    } while (FindNextStreamW(search, &stream));
    return lost;
}

} // namespace clfilter::windows
