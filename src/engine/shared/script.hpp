#pragma once

#include "engine/executor.hpp"
#include "engine/shared/script_layout.hpp"

namespace clfilter {

/// All that one graph asks of the device, written down beforehand, so that a Lane can do it along
/// with others. Offsets are those of its layout.
class Script {
public:
    struct Upload {
        std::size_t offset = 0;
        std::shared_ptr<const Bytes> bytes;
    };
    struct SharedCall {
        const Program* program = nullptr;
        std::string kernel; ///< The shared entry point.
        NdRange range;
        bool needs_own_height = false;     ///< The kernel shares its rows among the whole grid.
        std::vector<std::int32_t> call;    ///< See entry_point.hpp.
        std::vector<std::size_t> pointers; ///< Where the call has offsets.
    };
    /// The start of a value that a sink reads.
    struct Download {
        std::size_t offset = 0;
        std::size_t size = 0;
        /// If set, it gives the true size from the value's first word.
        std::function<std::size_t(std::uint32_t)> measure;
        /// Set by a Lane. They last for as long as `holder`.
        std::span<std::uint8_t> bytes;
        std::shared_ptr<void> holder;
    };

    /// Reads the sources to their ends. The graph must have a ScriptLayout, and outlive the script.
    Script(Executor& executor, const Graph& graph, const std::vector<RowSource*>& sources);

    [[nodiscard]] const ScriptLayout& layout() const { return layout_; }
    [[nodiscard]] const std::vector<Upload>& uploads() const { return uploads_; }
    [[nodiscard]] const std::vector<SharedCall>& launches() const { return launches_; }
    [[nodiscard]] std::vector<Download>& downloads() { return downloads_; }

    /// Puts the uploads in their places among the first `layout().uploaded` bytes.
    void copy_uploads_to(std::uint8_t* start) const;
    /// Once a Lane has run it, this gives the results to the graph's array sinks, and then `sinks`.
    void deliver(const std::vector<RowSink*>& sinks);

private:
    void write_transfers(const std::vector<RowSource*>& sources);
    void write_launches(Executor& executor);

    const Graph& graph_;
    ScriptLayout layout_;
    std::vector<Upload> uploads_;
    std::vector<SharedCall> launches_;
    std::vector<Download> downloads_;
    std::vector<NodeId> sinks_; ///< For each download.
};

} // namespace clfilter
