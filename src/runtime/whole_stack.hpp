#pragma once

#include "runtime/page_readers.hpp"

// What a chain needs of a whole stack, before its pages can be filtered one by one.

namespace clfilter {

/// The pages that the job makes of the reader's file, once each `project` has merged some.
Stack result_stack(const JobSettings& settings, const ImageReader& reader);

/// The pages of a file, ready for the last stage of the job's chain. That takes a pass over them
/// for each earlier stage, and for each statistic of a stack. Before those, `before_work` must make
/// the caller's thread give up its memory. The results go to a file of `format`.
std::shared_ptr<PageReaders> ready_pages(const RunningJob& job, std::unique_ptr<ImageReader> first,
                                         const FileFormat& format, FileReport& report,
                                         const std::function<void()>& before_work);

/// For the second of several inputs, or frames, that go to one output: a usage Error if the user
/// may take them for a stack, since the chain does not.
void expect_no_stack_of_files(const JobSettings& settings, const ImageReader& reader);

} // namespace clfilter
