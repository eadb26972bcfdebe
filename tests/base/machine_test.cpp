#include "base/os/machine.hpp"

#include "support/check.hpp"
#include "support/files.hpp"

namespace clfilter::test {
namespace {

TEST_CASE("the limit of a control group of either version holds") {
    const TempFolder root;
    const std::size_t ram = usable_memory(root.path());
    root.write("proc/self/cgroup", "5:cpu:/other\n4:memory:/slurm/job:7/step\n0::/user/app\n");
    root.write("sys/fs/cgroup/memory/slurm/job:7/step/memory.limit_in_bytes",
               "9223372036854771712");
    root.write("sys/fs/cgroup/memory/other/memory.limit_in_bytes", "1");
    root.write("sys/fs/cgroup/user/app/memory.max", "max\n");
    CHECK(usable_memory(root.path()) == ram);
    root.write("sys/fs/cgroup/memory/slurm/job:7/memory.limit_in_bytes", "3000\n");
    CHECK(usable_memory(root.path()) == 3000);
    root.write("sys/fs/cgroup/user/memory.max", "2000\n");
    CHECK(usable_memory(root.path()) == 2000);
    // A container's own group is mounted as the topmost.
    root.write("sys/fs/cgroup/memory/memory.limit_in_bytes", "1000\n");
    CHECK(usable_memory(root.path()) == 1000);
}

TEST_CASE("the tightest CPU quota of the enclosing groups of version 2 holds") {
    const TempFolder root;
    CHECK_FALSE(cores_by_quota(root.path()));
    root.write("proc/self/cgroup", "0::/pods/pod/app\n");
    root.write("sys/fs/cgroup/pods/pod/app/cpu.max", "max 100000\n");
    root.write("sys/fs/cgroup/pods/other/cpu.max", "100000 100000\n");
    CHECK_FALSE(cores_by_quota(root.path()));
    root.write("sys/fs/cgroup/pods/cpu.max", "250000 100000\n");
    CHECK(cores_by_quota(root.path()) == 3);
    root.write("sys/fs/cgroup/pods/pod/cpu.max", "800000 100000\n");
    CHECK(cores_by_quota(root.path()) == 3);
    root.write("sys/fs/cgroup/cpu.max", "100000 50000\n");
    CHECK(cores_by_quota(root.path()) == 2);
    root.write("sys/fs/cgroup/pods/pod/app/cpu.max", "1000 100000\n");
    CHECK(cores_by_quota(root.path()) == 1);
}

TEST_CASE("a CPU quota of version 1 is found wherever a container mounts its groups") {
    const TempFolder root;
    const auto set = [&](const std::string& group, const char* quota) {
        root.write("groups/cpu,cpuacct/" + group + "cpu.cfs_quota_us", quota);
        root.write("groups/cpu,cpuacct/" + group + "cpu.cfs_period_us", "100000\n");
    };
    root.write("proc/self/cgroup", "5:cpuset:/other\n4:cpuacct,cpu:/docker/abc/job\n0::/\n");
    root.write("proc/self/mountinfo",
               "30 29 0:26 /docker/abc /groups/cpuset ro - cgroup cgroup rw,cpuset\n"
               "31 29 0:27 /docker/abc /groups/cpu,cpuacct ro master:9 - cgroup cgroup "
               "rw,cpuacct,cpu\n");
    set("", "-1\n");
    set("job/", "-1\n");
    set("other/", "100000\n");
    CHECK_FALSE(cores_by_quota(root.path()));
    set("", "400000\n");
    CHECK(cores_by_quota(root.path()) == 4);
    set("job/", "200000\n");
    CHECK(cores_by_quota(root.path()) == 2);
}

} // namespace
} // namespace clfilter::test
