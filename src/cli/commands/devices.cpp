#include "base/sizes.hpp"
#include "base/text.hpp"
#include "cli/command.hpp"
#include "frontend/json.hpp"
#include "frontend/shared_options.hpp"

namespace clfilter {
namespace {

class Devices : public Command {
public:
    [[nodiscard]] Synopsis synopsis() const override {
        return {"devices",
                "",
                "List the OpenCL devices, and mark the one that would be used",
                {"devices", "devices --device cpu --json"}};
    }

    Options options() override { return {device_option(engine_), json_option(json_)}; }

    bool run(const Operands& operands, Console& console) override {
        expect_operands(operands, 0, 0);
        const std::vector<DeviceInfo> devices = list_devices();
        const int chosen = choose_device(devices, engine_.device).index;
        Json list = Json::array();
        std::string table;
        for (const DeviceInfo& device : devices) {
            list.push_back({{"index", device.index},
                            {"name", device.name},
                            {"type", device.type_name()},
                            {"platform", device.platform},
                            {"version", device.version},
                            {"driver", device.driver},
                            {"compute_units", device.compute_units},
                            {"memory_bytes", device.memory},
                            {"selected", device.index == chosen},
                            {"unusable", text_or_null(device.unusable)}});
            table += fmt::format(
                "{} {}  {}  {}\n     {}, driver {}, {}, {} MiB\n",
                device.index == chosen ? '*' : ' ', device.index, device.type_name(),
                printable(device.name), printable(device.platform), printable(device.driver),
                counted(device.compute_units, "compute unit"), device.memory / mebibyte);
            if (!device.unusable.empty())
                table += fmt::format("     unusable: {}\n", device.unusable);
        }
        console.result(json_ ? json_line(list) : table);
        return true;
    }

private:
    EngineOptions engine_ = default_engine_options();
    bool json_ = false;
};

} // namespace

std::unique_ptr<Command> devices_command() {
    return std::make_unique<Devices>();
}

} // namespace clfilter
