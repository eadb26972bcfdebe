#include "base/os/subprocess.hpp"

#include "base/os/machine.hpp"
#include "base/os/paths.hpp"
#include "base/os/windows/child.hpp"
#include "base/sizes.hpp"

#include <shellapi.h>

#include <algorithm>
#include <csignal>

namespace clfilter {
namespace {

struct Exception {
    DWORD code;
    int signal;
    const char* words;
};

constexpr DWORD failed_fast = 0xC0000409;
constexpr std::array exceptions{
    Exception{EXCEPTION_ACCESS_VIOLATION, SIGSEGV, "access violation"},
    Exception{EXCEPTION_STACK_OVERFLOW, SIGSEGV, "stack overflow"},
    Exception{EXCEPTION_INT_DIVIDE_BY_ZERO, SIGFPE, "division by zero"},
    Exception{EXCEPTION_INT_OVERFLOW, SIGFPE, "integer overflow"},
    Exception{EXCEPTION_ILLEGAL_INSTRUCTION, SIGILL, "illegal instruction"},
    Exception{failed_fast, SIGABRT, "aborted"},
    Exception{STATUS_CONTROL_C_EXIT, SIGINT, "interrupted"}};

/// Windows itself would first look in the current folder, which may hold anyone's files.
std::optional<std::string> find_program(const std::string& name, const std::string& folder) {
    const fs::path whole = fs::path(folder) / name;
    const bool is_bare = name_start(name) == 0;
    const std::wstring places = windows::wide(is_bare ? environment_variable("PATH", ";")
                                                      : (whole.parent_path() / ".").native());
    const auto found = windows::text_from([&](wchar_t* to, DWORD size) {
        return SearchPathW(places.c_str(), windows::wide(whole.filename().native()).c_str(),
                           L".exe", size, to, nullptr);
    });
    errno = ENOENT;
    return found ? std::optional(windows::narrow(*found)) : std::nullopt;
}

} // namespace

int windows::ChildStart::pass(int fd) {
    Descriptor copy = duplicate(fd);
    if (!copy || !SetHandleInformation(handle_of(copy), HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT))
        return -1;
    return passed_.emplace_back(std::move(copy)).get();
}

Descriptor windows::ChildStart::start(const std::vector<std::string>& arguments,
                                      const std::array<int, 3>& streams, const std::string& folder,
                                      bool is_apart) {
    STARTUPINFOEXW startup{{.cb = sizeof startup, .dwFlags = STARTF_USESTDHANDLES}};
    startup.StartupInfo.hStdInput = handle_of(pass(streams[0]));
    startup.StartupInfo.hStdOutput = handle_of(pass(streams[1]));
    startup.StartupInfo.hStdError = handle_of(pass(streams[2]));
    std::vector<HANDLE> handles(passed_.size());
    std::ranges::transform(passed_, handles.begin(), [](auto& each) { return handle_of(each); });

    SIZE_T size = 0;
    InitializeProcThreadAttributeList(nullptr, 1, 0, &size);
    std::vector<std::uint8_t> list(size);
    startup.lpAttributeList = reinterpret_cast<LPPROC_THREAD_ATTRIBUTE_LIST>(list.data());
    InitializeProcThreadAttributeList(startup.lpAttributeList, 1, 0, &size);
    UpdateProcThreadAttribute(startup.lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST,
                              static_cast<void*>(handles.data()), handles.size() * sizeof(HANDLE),
                              nullptr, nullptr);

    std::wstring line;
    for (const std::string& word : arguments)
        line += wide(quoted_word(word)) + L' ';
    // Without a console of ours, Windows would open a window for the child's.
    const DWORD flags = EXTENDED_STARTUPINFO_PRESENT | (is_apart ? CREATE_NEW_PROCESS_GROUP : 0) |
                        (GetConsoleCP() == 0 ? DETACHED_PROCESS : 0);
    PROCESS_INFORMATION child{};
    const bool has_started =
        CreateProcessW(nullptr, line.data(), nullptr, nullptr, TRUE, flags, nullptr,
                       folder.empty() ? nullptr : wide(folder).c_str(), &startup.StartupInfo,
                       &child) ||
        fail_with();
    DeleteProcThreadAttributeList(startup.lpAttributeList);
    passed_.clear();
    if (!has_started)
        return {};
    CloseHandle(child.hThread);
    return owned(child.hProcess);
}

windows::Pipe::Pipe() {
    std::array<HANDLE, 2> ends{};
    CreatePipe(ends.data(), &ends[1], nullptr, mebibyte);
    reading = owned(ends[0]);
    writing = owned(ends[1]);
}

Ending windows::await_process(const Descriptor& process) {
    DWORD code = 1;
    WaitForSingleObject(handle_of(process), INFINITE);
    GetExitCodeProcess(handle_of(process), &code);
    if (const auto* known = std::ranges::find(exceptions, code, &Exception::code);
        known != exceptions.end())
        return {false, known->signal, known->words};
    if (code >= 0x80000000)
        return {false, SIGABRT, fmt::format("exception 0x{:08X}", code)};
    return {code == 0, 0, fmt::format("exit status {}", code), static_cast<int>(code)};
}

bool Ending::is_bad_access() const {
    return signal == SIGSEGV;
}

bool Ending::is_kill() const {
    return false; // The killer chooses the exit status.
}

std::vector<std::string> own_arguments(int /*argc*/, char** /*argv*/) {
    int count = 0;
    wchar_t** words = CommandLineToArgvW(GetCommandLineW(), &count);
    std::vector<std::string> arguments;
    for (int i = 1; i < count; ++i)
        arguments.push_back(windows::narrow(words[i]));
    LocalFree(static_cast<void*>(words));
    return arguments;
}

std::string own_program() {
    return windows::path_of_module(nullptr);
}

void leave_current_folder() {
    SetCurrentDirectoryW(windows::wide(fs::path(own_program()).parent_path().native()).c_str());
}

int own_process_id() {
    return static_cast<int>(GetCurrentProcessId());
}

bool is_forked() {
    return false;
}

std::optional<ProgramResult> run_program(const std::vector<std::string>& arguments,
                                         const std::string& folder) {
    windows::Pipe pipe;
    const Descriptor nothing = open_for_reading("NUL");
    const auto program = pipe.writing ? find_program(arguments.at(0), folder) : std::nullopt;
    if (!program)
        return std::nullopt;
    std::vector<std::string> words = arguments;
    words[0] = *program;
    const Descriptor child = windows::ChildStart().start(
        words, {nothing.get(), pipe.writing.get(), pipe.writing.get()}, folder, false);
    if (!child)
        return std::nullopt;
    pipe.writing = {};
    std::string output = end_of_output(pipe.reading);
    return ProgramResult{windows::await_process(child), std::move(output)};
}

} // namespace clfilter
