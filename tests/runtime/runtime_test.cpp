#include "runtime/runtime.hpp"

#include "base/os/machine.hpp"
#include "codec/formats.hpp"
#include "runtime/job.hpp"
#include "support/check.hpp"
#include "support/device.hpp"
#include "support/files.hpp"
#include "verify/test_image.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <fstream>
#include <future>

namespace clfilter::test {
namespace {

// The faults show only at a height that no trial has.
constexpr std::string_view kernel_heading =
    "// clfilter: @layout=gray\n"
    "kernel void k(global const uchar* in, global uchar* out, int width, int height) {\n"
    "    const int x = get_global_id(0), y = get_global_id(1), i = y * width + x;\n"
    "    if (x >= width || y >= height) return;\n"
    "    out[i] = 255 - in[i];\n";
constexpr std::string_view crash = "if (height == 1001) out[i + ((size_t)width << 28)] = 1;\n";
constexpr std::string_view hang =
    "while (height == 1001 && ((volatile global const uchar*)in)[i] + width > 0) out[i]++;\n";

struct Outcomes : BatchListener {
    std::vector<std::string> errors;

    void finished(const Entry& /*entry*/, const FileOutcome& outcome) override {
        errors.push_back(outcome.error);
    }
};

struct ResultPicture : ArrayResults {
    Image picture;

    ArrayRoom room_for(const Entry& /*entry*/, const ArrayForm& form) override {
        const auto side = [&](std::size_t axis) {
            return axis < form.shape.size() ? static_cast<int>(form.shape[axis]) : 1;
        };
        picture = Image({side(1), side(0), {side(2), Sample::u8}});
        return {ArrayView::packed(form, picture.bytes().data())};
    }
};

struct SharedRuntime {
    explicit SharedRuntime(std::size_t memory = default_memory_limit())
        : runtime({{"cpu", ProgramCache::default_folder()}, memory, build_path("clfilter")}) {}

    [[nodiscard]] std::string kernel(const std::string& name, std::string_view fault = "") const {
        return folder.write(name, fmt::format("{}{}}}\n", kernel_heading, fault));
    }
    void save(const std::string& name, const Image& picture) {
        std::filesystem::create_directories(std::filesystem::path(folder / name).parent_path());
        save_image(folder / name, picture);
    }
    [[nodiscard]] static Job job_of(const std::vector<std::string>& filters) {
        Job job{.jobs = 2};
        for (const std::string& filter : filters)
            job.filters.push_back({filter});
        return job;
    }
    Image filter(const std::vector<std::string>& filters, const Image& picture,
                 const std::stop_token& stop = {}) {
        const auto side = [](int size) { return static_cast<std::uint64_t>(size); };
        const ArrayForm form{.shape = {side(picture.height()), side(picture.width())}};
        const auto view =
            ArrayView::packed(form, const_cast<std::uint8_t*>(picture.bytes().data()));
        Job job = job_of(filters);
        job.selection.given = {
            {.path = "the picture", .held = std::make_shared<HeldFile>(HeldFile{.array = view})}};
        job.destination.arrays = Destination::Arrays::one;
        Outcomes outcomes;
        ResultPicture result;
        run_job(runtime, job, {silent, stop}, {.batch = outcomes, .arrays = &result});
        return result.picture;
    }
    /// The error of each file.
    std::vector<std::string> filter(const std::vector<std::string>& filters,
                                    const std::string& input, const std::string& output,
                                    const std::stop_token& stop = {}) {
        Job job = job_of(filters);
        job.selection.paths = {folder / input};
        job.destination.path = folder / output;
        job.settings.make_folders = output.ends_with('/');
        Outcomes outcomes;
        run_job(runtime, job, {silent, stop}, {outcomes});
        return outcomes.errors;
    }

    TempFolder folder;
    Reporter silent;
    Runtime runtime;
};

Image grey_noise(int width, int height, std::uint64_t seed = 1) {
    return make_test_image({width, height, {1, Sample::u8}}, Content::noise, seed);
}

/// What a program that calls a runtime may rely on.
std::string state_of_process() {
    std::string state = std::filesystem::current_path();
    for (char** variable = environ; *variable; ++variable)
        state += *variable;
    sigset_t blocked;
    pthread_sigmask(SIG_BLOCK, nullptr, &blocked);
    for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGCHLD, SIGPIPE}) {
        struct sigaction action {};
        sigaction(number, nullptr, &action);
        state += fmt::format(" {} {}", reinterpret_cast<void*>(action.sa_handler),
                             sigismember(&blocked, number));
    }
    return state;
}

/// Runs `work`, and stops it once it has had time to get stuck.
void expect_cancelled(const std::function<void(const std::stop_token&)>& work) {
    const std::stop_source source;
    auto running = std::async(std::launch::async, work, source.get_token());
    REQUIRE(running.wait_for(std::chrono::milliseconds(500)) == std::future_status::timeout);
    source.request_stop();
    CHECK_THROWS_AS(running.get(), Cancelled);
}

TEST_CASE("one runtime serves many jobs from several threads and outlives those that fail") {
    SharedRuntime shared(96 * mebibyte);
    const std::string good = shared.kernel("good.cl");
    const std::string crashing = shared.kernel("crashing.cl", crash);
    const auto inverted = [](const Image& picture) { return run_references({"invert"}, picture); };
    for (int i = 0; i < 4; ++i)
        shared.save(fmt::format("in/{}.pgm", i), grey_noise(40 + i, 30, i));
    shared.folder.write("in/4.pgm", "P5 9 9 255 short");
    // The driver sets variables and handlers of its own as it starts.
    shared.filter({"invert"}, grey_noise(9, 9));
    const std::string before = state_of_process();

    const auto on_memory = [&](int round) {
        const std::vector<std::vector<std::string>> chains{
            {"laplacian"}, {"median:1", "invert"}, {"pad:4", "trim"}, {"rgb", "rotate:90"}};
        const Image picture = grey_noise(50 + round, 20, round);
        for (const auto& chain : chains)
            CHECK(shared.filter(chain, picture) == run_references(chain, picture));
        CHECK(shared.filter({good}, picture) == inverted(picture));
    };
    const auto on_files = [&](const std::string& filter, int round) {
        const std::string output = fmt::format("out{}{}/", filter.size(), round);
        const auto errors = shared.filter({filter}, "in", output);
        REQUIRE(errors.size() == 5);
        CHECK_HAS(errors[4], "truncated");
        for (int i = 0; i < 4; ++i)
            CHECK(load_image(shared.folder / fmt::format("{}{}.pgm", output, i)) ==
                  inverted(grey_noise(40 + i, 30, i)));
    };
    const auto failing = [&](int /*round*/) {
        CHECK_HAS(
            error_from(Fault::kernel, [&] { shared.filter({crashing}, grey_noise(30, 1001)); }),
            "crashed");
        CHECK_HAS(
            error_from(Fault::file, [&] { shared.filter({"invert"}, "absent.png", "x.png"); }),
            "absent.png");
        CHECK_HAS(error_from(Fault::usage, [&] { shared.filter({"blurr"}, grey_noise(3, 3)); }),
                  "blurr");
        CHECK_HAS(
            error_from(Fault::file,
                       [&] {
                           shared.filter({"resize:fit=20000x20000", "rotate:90"}, grey_noise(9, 9));
                       }),
            "MiB");
    };
    std::vector<std::future<void>> threads;
    for (const std::function<void(int)>& work : std::vector<std::function<void(int)>>{
             on_memory, on_memory, std::bind_front(on_files, "invert"),
             std::bind_front(on_files, good), failing})
        threads.push_back(std::async(std::launch::async, [work] {
            for (int round = 0; round < 3; ++round)
                work(round);
        }));
    for (std::future<void>& thread : threads)
        thread.get();
    CHECK(state_of_process() == before);
}

TEST_CASE("files that were done before a crash are reported though an earlier one was not") {
    SharedRuntime shared;
    shared.save("in/a.png", grey_noise(5000, 5000));
    for (int i = 0; i < 9; ++i)
        shared.save(fmt::format("in/b{}.png", i), grey_noise(30, 20));
    shared.save("in/c.png", grey_noise(30, 1001));
    Job job = SharedRuntime::job_of({shared.kernel("crashing.cl", crash)});
    job.selection.paths = {shared.folder / "in"};
    job.destination.in_place = job.settings.write.in_place = true;
    Outcomes outcomes;
    std::string journals;
    const JobListener listener{
        .batch = outcomes, .left_unfinished = [&](const std::string& names) { journals = names; }};
    CHECK_HAS(
        error_from(Fault::kernel, [&] { run_job(shared.runtime, job, shared.silent, listener); }),
        "crashed");
    CHECK(outcomes.errors.size() >= 9);
    CHECK_HAS(journals, ".clfilter-");
}

TEST_CASE("a call can be stopped wherever it waits and the runtime goes on") {
    SharedRuntime shared;
    const std::string hanging = shared.kernel("hanging.cl", hang);
    const Image picture = grey_noise(30, 20);
    const Image expected = shared.filter({hanging}, picture);
    shared.save("in.pgm", picture);
    shared.filter({"invert"}, "in.pgm", "warm.pgm");
    const std::string pipe = shared.folder / "pipe.pgm";
    REQUIRE(::mkfifo(pipe.c_str(), 0600) == 0);
    const Descriptor silent_writer(::open(pipe.c_str(), O_RDWR | O_CLOEXEC));
    const auto files = shared.folder.files();

    expect_cancelled(
        [&](const auto& stop) { shared.filter({hanging}, grey_noise(30, 1001), stop); });
    expect_cancelled(
        [&](const auto& stop) { shared.filter({"invert"}, "pipe.pgm", "a.pgm", stop); });
    {
        MemoryBudget::Share all(shared.runtime.memory());
        all.wait_for(SIZE_MAX);
        expect_cancelled(
            [&](const auto& stop) { shared.filter({"invert"}, "in.pgm", "b.pgm", stop); });
    }
    const std::stop_source stopped;
    stopped.request_stop();
    CHECK_THROWS_AS(shared.filter({"invert"}, picture, stopped.get_token()), Cancelled);

    CHECK(shared.folder.files() == files);
    CHECK(shared.filter({hanging}, picture) == expected);
    CHECK(shared.filter({"invert"}, picture) == expected);
}

TEST_CASE("a worker stays for the next call and follows its caller's folder") {
    struct Openings : Reporter {
        int count = 0;
        void detail(const std::string& text) override {
            count += text.starts_with("device:") ? 1 : 0;
        }
    } openings;
    SharedRuntime shared;
    const std::string kernel = shared.kernel("k.cl");
    const auto start = std::filesystem::current_path();
    for (const int width : {11, 12, 13}) {
        const std::string folder = std::to_string(width);
        shared.save(folder + "/in.pgm", grey_noise(width, 9));
        std::filesystem::current_path(shared.folder / folder);
        Job job = SharedRuntime::job_of({kernel});
        job.selection.paths = {"in.pgm"};
        job.destination.path = "out.pgm";
        Outcomes outcomes;
        run_job(shared.runtime, job, openings, {outcomes});
        CHECK(load_image("out.pgm").width() == width);
    }
    std::filesystem::current_path(start);
    CHECK(openings.count == 2); // One for the trial, and one for all the work.
}

TEST_CASE("memory does not grow over ten thousand calls") {
    const auto resident_kib = [] {
        return_freed_memory(); // How much of that the C library keeps depends on the threads'
                               // timing.
        long pages = 0;
        std::ifstream("/proc/self/statm") >> pages >> pages;
        return pages * (::getpagesize() / 1024);
    };
    const auto descriptors = [] {
        return std::distance(std::filesystem::directory_iterator("/proc/self/fd"), {});
    };
    SharedRuntime shared;
    const std::string kernel = shared.kernel("k.cl");
    shared.save("in.pgm", grey_noise(64, 48));
    const auto calls = [&](int count) {
        for (int i = 0; i < count; ++i) {
            const Image picture = grey_noise(20 + i % 97, 20 + i % 31);
            if (i % 50 == 0)
                shared.filter({kernel}, picture);
            else if (i % 50 == 1)
                shared.filter({"laplacian"}, "in.pgm", "out.pgm");
            else if (i % 50 == 2)
                CHECK_THROWS_AS(shared.filter({"crop:size=900x900"}, picture), Error);
            else
                shared.filter({i % 2 == 0 ? "laplacian" : fmt::format("gamma:1.{}", i)}, picture);
        }
    };
    calls(1000);
    const long before = resident_kib();
    const auto open_before = descriptors();
    calls(10'000);
    CHECK(resident_kib() - before < 1024); // A leak of 100 bytes a call would come to that.
    CHECK(descriptors() == open_before);
}

} // namespace
} // namespace clfilter::test
