#pragma once

namespace cl {
class Buffer;
class CommandQueue;
class Context;
class Device;
class Event;
class Image2D;
class Kernel;
class Program;
class Sampler;
} // namespace cl
