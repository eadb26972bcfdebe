#include "source/cuda/library.hpp"

#include "base/text.hpp"
#include "source/cuda/code.hpp"

#include <algorithm>

namespace clfilter::cuda {
namespace {

constexpr std::string_view of_one_real =
    "sqrt rsqrt cbrt exp exp2 exp10 expm1 log log2 log10 log1p sin cos tan sinpi cospi asin acos "
    "atan sinh cosh tanh asinh acosh atanh erf erfc tgamma fabs floor ceil round rint trunc";
constexpr std::string_view of_two_reals = "pow fmin fmax fmod atan2 hypot copysign fdim remainder";

/// What follows the name of a macro. C's usual conversions give the types that C++ picks.
const std::map<std::string_view, std::string_view> macros{
    {"min", "(a, b) min((__typeof__((a) + (b)))(a), (__typeof__((a) + (b)))(b))"},
    {"max", "(a, b) max((__typeof__((a) + (b)))(a), (__typeof__((a) + (b)))(b))"},
    {"umin", "(a, b) min((uint)(a), (uint)(b))"},
    {"umax", "(a, b) max((uint)(a), (uint)(b))"},
    {"fmaf", "(a, b, c) fma((float)(a), (float)(b), (float)(c))"},
    {"__fmaf_rn", "(a, b, c) fma((float)(a), (float)(b), (float)(c))"},
    {"__fadd_rn", "(a, b) ((float)(a) + (float)(b))"},
    {"__fmul_rn", "(a, b) ((float)(a) * (float)(b))"},
    {"fdividef", "(a, b) ((float)(a) / (float)(b))"},
    {"__fdividef", "(a, b) ((float)(a) / (float)(b))"},
    {"__fsqrt_rn", "(a) sqrt((float)(a))"},
    {"__frcp_rn", "(a) (1.0f / (float)(a))"},
    {"__saturatef", "(a) fmin(fmax((float)(a), 0.0f), 1.0f)"},
    {"nearbyintf", "(a) rint((float)(a))"},
    {"lroundf", "(a) ((long)round((float)(a)))"},
    {"lround", "(a) ((long)round(_cu_real(a)))"},
    {"lrintf", "(a) ((long)rint((float)(a)))"},
    {"nearbyint", "(a) rint(_cu_real(a))"},
    {"llround", "(a) ((long)round(_cu_real(a)))"},
    {"labs", "(a) ((long)abs((long)(a)))"},
    {"ldexpf", "(a, n) ldexp((float)(a), (int)(n))"},
    {"modff", "(a, whole) modf((float)(a), whole)"},
    {"sincosf", "(a, s, c) ((void)(*(s) = sincos((float)(a), c)))"},
    {"__sincosf", "(a, s, c) ((void)(*(s) = sincos((float)(a), c)))"},
    {"fracf", "(a) (_cu_single(a) - floor(_cu_single(a)))"},
    {"lerp", "(a, b, t) mix(a, b, t)"},
    {"__float2int_rn", "(a) convert_int_sat_rte((float)(a))"},
    {"__float2int_rz", "(a) convert_int_sat_rtz((float)(a))"},
    {"__float2int_rd", "(a) convert_int_sat_rtn((float)(a))"},
    {"__float2int_ru", "(a) convert_int_sat_rtp((float)(a))"},
    {"__float2uint_rn", "(a) convert_uint_sat_rte((float)(a))"},
    {"__float2uint_rz", "(a) convert_uint_sat_rtz((float)(a))"},
    {"__int2float_rn", "(a) ((float)(int)(a))"},
    {"__uint2float_rn", "(a) ((float)(uint)(a))"},
    {"__float_as_int", "(a) as_int((float)(a))"},
    {"__float_as_uint", "(a) as_uint((float)(a))"},
    {"__int_as_float", "(a) as_float((int)(a))"},
    {"__uint_as_float", "(a) as_float((uint)(a))"},
    {"__mul24", "(a, b) mul24((int)(a), (int)(b))"},
    {"__umul24", "(a, b) mul24((uint)(a), (uint)(b))"},
    {"__mulhi", "(a, b) mul_hi((int)(a), (int)(b))"},
    {"__umulhi", "(a, b) mul_hi((uint)(a), (uint)(b))"},
    {"__sad", "(a, b, c) (abs_diff((int)(a), (int)(b)) + (uint)(c))"},
    {"__usad", "(a, b, c) (abs_diff((uint)(a), (uint)(b)) + (uint)(c))"},
    {"__popc", "(a) ((int)popcount((uint)(a)))"},
    {"__clz", "(a) clz((int)(a))"},
    {"__ldg", "(a) (*(a))"},
    {"__syncthreads", "() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)"},
    {"__threadfence_block", "() mem_fence(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)"},
    {"__align__", "(n) __attribute__((aligned(n)))"},
    {"assert", "(a) ((void)0)"},
};

constexpr std::string_view absolute =
    R"(_cu_overloaded int _cu_abs(int a) { return a < 0 ? -a : a; }
_cu_overloaded uint _cu_abs(uint a) { return a; }
_cu_overloaded long _cu_abs(long a) { return a < 0 ? -a : a; }
_cu_overloaded float _cu_abs(float a) { return fabs(a); }
#ifdef cl_khr_fp64
_cu_overloaded double _cu_abs(double a) { return fabs(a); }
#endif
)";

/// With one argument, `make_float3` and `make_float4` also change a vector's length.
constexpr std::string_view resized = R"(#define _cu_make_float{0}(a) _cu_to_float{0}(_cu_single(a))
_cu_overloaded float{0} _cu_to_float{0}(float _cu_a) {{ return _cu_a; }}
_cu_overloaded float{0} _cu_to_float{0}(float{1} _cu_a) {{ return (float{0})(_cu_a.xyz{2}); }}
)";

/// {0} is the name, {1} the address space, {2} the type, and {3} the new value of `_cu_old`.
constexpr std::string_view atomic_by_exchange =
    R"(_cu_overloaded {2} {0}(volatile {1} {2}* _cu_at, {2} _cu_by) {{
    for (;;) {{
        const {2} _cu_old = *_cu_at;
        if (atomic_cmpxchg((volatile {1} uint*)_cu_at, as_uint(_cu_old), as_uint({3})) == as_uint(_cu_old))
            return _cu_old;
    }}
}}
)";

bool is_listed(std::string_view list, std::string_view word) {
    return std::ranges::count(split(list, ' '), word) > 0;
}

std::optional<std::string> macro_for(const std::string& name) {
    if (const auto found = macros.find(name); found != macros.end())
        return std::string(found->second);
    if (is_listed(of_one_real, name))
        return fmt::format("(a) {}(_cu_real(a))", name);
    if (is_listed(of_two_reals, name))
        return fmt::format("(a, b) {0}(({1})(a), ({1})(b))", name,
                           "__typeof__(_cu_real(a) + _cu_real(b))");
    const std::size_t start = name.starts_with("__") ? 2 : 0;
    const std::string plain =
        name.ends_with('f') ? name.substr(start, name.size() - start - 1) : "";
    if (is_listed(of_one_real, plain))
        return fmt::format("(a) {}(_cu_single(a))", plain);
    if (is_listed(of_two_reals, plain))
        return fmt::format("(a, b) {}(_cu_single(a), _cu_single(b))", plain);
    return std::nullopt;
}

/// The name begins as OpenCL's do, by which a scan of the source knows it for atomic.
std::optional<Builtin> atomic_for(const std::string& operation, bool has_shared) {
    if (!is_listed("add sub min max and or xor exch cas inc dec", operation))
        return std::nullopt;
    Builtin atomic{fmt::format("atomic_{}{}", prefix, operation)};
    for (const std::string_view space : {"global", "local"}) {
        const auto by_exchange = [&](const char* type, const char* value) {
            atomic.definition += fmt::format(atomic_by_exchange, atomic.name, space, type, value);
        };
        const auto natively = [&](const char* type) {
            const bool compares = operation == "cas";
            atomic.definition += fmt::format(
                "_cu_overloaded {2} {0}(volatile {1} {2}* _cu_at, {3}{2} _cu_by) {{ return "
                "atomic_{4}(_cu_at, {5}_cu_by); }}\n",
                atomic.name, space, type, compares ? fmt::format("{} _cu_if, ", type) : "",
                compares              ? "cmpxchg"
                : operation == "exch" ? "xchg"
                                      : operation,
                compares ? "_cu_if, " : "");
        };
        if (space == "local" && !has_shared)
            break;
        if (operation == "inc") {
            by_exchange("uint", "_cu_old >= _cu_by ? 0 : _cu_old + 1");
        } else if (operation == "dec") {
            by_exchange("uint", "_cu_old == 0 || _cu_old > _cu_by ? _cu_by : _cu_old - 1");
        } else {
            natively("int");
            natively("uint");
        }
        if (operation == "add")
            by_exchange("float", "_cu_old + _cu_by");
        if (operation == "exch")
            natively("float");
    }
    return atomic;
}

} // namespace

std::optional<Builtin> builtin_named(const std::string& name, bool has_shared) {
    const std::string renamed = std::string(prefix) + name;
    if (name == "abs")
        return Builtin{renamed, std::string(absolute)};
    if (name == "make_float3" || name == "make_float4")
        return Builtin{renamed, name.back() == '3' ? fmt::format(resized, 3, 4, "")
                                                   : fmt::format(resized, 4, 3, ", 0")};
    if (name.starts_with("atomic"))
        return atomic_for(lower_case(name.substr(6)), has_shared);
    if (const auto macro = macro_for(name))
        return Builtin{renamed, fmt::format("#define {}{}\n", renamed, *macro)};
    return std::nullopt;
}

std::string_view library_start() {
    return R"(#define __CUDACC__ 1
#define __CUDA_ARCH__ 500
#define _cu_overloaded static __attribute__((overloadable))
#pragma clang diagnostic ignored "-Wmacro-redefined"
#define _cu_takes(type, single, real) \
    _cu_overloaded single _cu_single(type _cu_a) { return _cu_a; } \
    _cu_overloaded real _cu_real(type _cu_a) { return _cu_a; }
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define _cu_widest double
_cu_takes(double, float, double)
#else
#define _cu_widest float
#endif
// As in C++, an integer is a double to a mathematical function.
_cu_takes(int, float, _cu_widest) _cu_takes(uint, float, _cu_widest)
_cu_takes(long, float, _cu_widest) _cu_takes(ulong, float, _cu_widest)
_cu_takes(float, float, float) _cu_takes(float2, float2, float2)
_cu_takes(float3, float3, float3) _cu_takes(float4, float4, float4)
)";
}

} // namespace clfilter::cuda
