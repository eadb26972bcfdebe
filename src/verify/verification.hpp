#pragma once

#include "user_kernel/check/check.hpp"
#include "verify/deflate_cases.hpp"
#include "verify/jpeg_cases.hpp"
#include "verify/kernel_test.hpp"

namespace clfilter {

struct TestedDevice {
    std::string name;
    std::string platform;
    int index = 0;
};

/// Hears first of the device, and then of each subject in turn.
class VerdictListener {
public:
    virtual ~VerdictListener() = default;
    virtual void begin(const TestedDevice& device) = 0;
    virtual void judged(const std::string& subject, const Verdict& verdict) = 0;
};

bool has_cases(const std::string& subject, const Sweep& sweep);

inline constexpr std::array codec_subjects{jpeg_subject, deflate_subject};

/// Tests built-in filters, and `codec_subjects`. One that is given with settings is tried with
/// those alone. A usage Error if `sweep` has no case for one of them. Pictures of the failures go
/// to `diff_folder`, unless that is empty.
void verify_filters(Runtime& runtime, const std::vector<std::string>& subjects, const Sweep& sweep,
                    const std::string& diff_folder, const Call& call, VerdictListener& listener);

struct KernelTesting {
    /// A kernel that cannot be built or that crashes is a failed verdict, and no Error.
    bool goes_on = false;
    bool shares_reference = false; ///< There are several tests, and all have the same.
    std::string diff_folder;
    double timeout = 0;
    /// For the tests that are `deep`.
    std::function<std::vector<Finding>(const KernelTest&, const ChainRequest& subject)>
        check_deeply;
};

/// Tests users' kernels, each in a worker of its own.
void verify_kernels(Runtime& runtime, const std::vector<KernelTest>& tests,
                    const KernelTesting& testing, const Call& call, VerdictListener& listener);

// Its requests.

struct NameDevice {
    using Reply = TestedDevice;
    static constexpr bool keeps_worker = true;

    static Reply serve(Runtime& runtime, const Call& call);
};

struct VerifyKernel {
    using Reply = Verdict;

    KernelTest test;
    std::string diff_folder;
    ChainRequest subject;
    std::optional<ChainRequest> other; ///< The reference, if it is a chain.

    Reply serve(Runtime& runtime, const Call& call) const;
};

struct DrawTestPictures {
    using Reply = std::vector<Image>;

    KernelTest test;
    ChainRequest subject;

    Reply serve(Runtime& runtime, const Call& call) const;
};

} // namespace clfilter
