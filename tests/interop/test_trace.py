"""`clfilter trace` on small host programs with one fault each, and on sound ones."""

import os
import re
import shutil
import signal
import subprocess
from pathlib import Path

from support import tool
from tracing import SIMULATOR, Traced, launches


class Story(Traced):
    def test_a_source_that_a_comment_cuts_short(self):
        cut, build, _ = self.trace(self.compiled("cut_source", "characters"), status=3)["findings"]
        self.mentions(
            cut["message"], "given as 84", "has 94 bytes", "line 1 is not ASCII", "in bytes"
        )
        self.mentions(build["message"], "source-1:3:", "    data[get_global_id(0)\n")

    def test_any_other_length_that_cuts_it_short(self):
        report = self.trace(self.compiled("cut_source", "pointer"), status=3)
        (build,) = (each for each in report["findings"] if each["kind"] == "build")
        self.assertIn("given as 48, which cuts it short: with all its 94 bytes", build["message"])

    def test_a_host_that_loses_line_ends_or_reads_a_part(self):
        lines = ["// Twice.", "kernel void k(global float* a) {", "// All.", "a[0] *= 2;", "}"]
        whole = "\n".join(lines)
        for source, hint in [
            ("".join(lines), "comment in line 1 swallows"),
            ("".join(lines[1:]), "comment in line 1 swallows"),
            (whole[:6], "middle of line 1, after 6 bytes"),
            (whole[:-5], "middle of line 4"),
            (whole.replace(" k(", " other(") + " // End.", None),
            (whole.replace("a[0]", "b[0]"), None),
        ]:
            with self.subTest(source):
                command = self.script(f"""
                    program = cl._cl._Program(context, {source!r})
                    program.build(b"")
                    cl.Kernel(program, "k")
                """)
                (finding,) = self.trace(command, status=3)["findings"]
                if hint:
                    self.assertIn(hint, finding["message"])
                else:
                    self.assertNotRegex(finding["message"], "swallows|middle")

    def test_a_whole_source_is_sanitized(self):
        report = self.trace(self.compiled("cut_source", "bytes"))
        self.assertEqual(report["stdout"], "110\n")
        self.assertIn("line 1", self.only_finding(report, "not-ascii", "warning")["message"])

    def test_what_would_have_broken_the_build(self):
        command = self.script("""
            data = buffer(numbers)
            build(TWICE.replace("2;", "2\\uff1b")).twice(queue, (100,), None, data)
            print(read(data, numbers).sum())
        """)
        self.assertNotEqual(self.plain(command).returncode, 0)
        report = self.trace(command)
        self.assertEqual(report["stdout"], "10100.0\n")
        self.mentions(report["findings"][0]["message"], "source-1:1:68", "U+FF1B")

    def test_a_comment_that_swallows_the_next_line(self):
        lines = "kernel void k(global float* a) {\n// \u6027\u80fd\na[0] = 2;\n}\n"
        Path("part.cl").write_bytes(lines.encode("shift_jis"))
        for source, name in [
            ('open("part.cl", "rb").read()', "source-1"),
            ("""'#include "part.cl"'""", "part.cl"),
        ]:
            command = self.script(f"cl._cl._Program(context, {source}).build(b'-I.')")
            lost, _ = self.trace(command, status=3)["findings"]
            self.assertEqual(lost["kind"], "lost-line")
            self.mentions(lost["message"], "never sees line 3 of", name, "a[0] = 2;")

    def test_a_host_pointer(self):
        self.assertEqual(self.trace(self.compiled("host_pointer", "right"))["findings"], [])
        for how, words in {
            "pointer": "argument 0 (float* data) of kernel 'twice' is given a host pointer",
            "array": "is given 40 bytes, but takes a cl_mem",
            "content": "make a buffer with clCreateBuffer",
            "handle": "write & before it",
            "released": "has been released as argument 0",
            "read": "clEnqueueReadBuffer fails with CL_INVALID_MEM_OBJECT: "
            "it is given a host pointer",
        }.items():
            with self.subTest(how):
                report = self.trace(self.compiled("host_pointer", how), status=3)
                self.assertIn(words, report["findings"][0]["message"])
                self.assertEqual(report["exit_code"], 0)

    def test_the_height_for_the_pitch(self):
        for kernel, width, height, kind in [
            ("both", 64, 48, "pitch"),
            ("both", 45, 60, "overrun"),
            ("both", 480, 640, "overrun"),
            ("own", 61, 43, "pitch"),
            ("own", 43, 61, "overrun"),
        ]:
            with self.subTest((kernel, width, height)):
                command = self.compiled("wrong_pitch", kernel, width, height, height)
                finding = self.only_finding(self.trace(command, status=3), kind)
                self.mentions(finding["message"], f"{height}, the height", f"the width, {width}")
        report = self.trace(self.compiled("wrong_pitch", "reads", 60, 45, 45))
        self.assertIn("'pitch'", self.only_finding(report, "pitch", "warning")["message"])

    def test_a_right_pitch(self):
        for kernel in ("both", "reads", "transpose"):
            for width, height in [(60, 45), (45, 60), (64, 32), (32, 64), (48, 48)]:
                report = self.trace(self.compiled("wrong_pitch", kernel, width, height, width))
                self.assertEqual(report["findings"], [])

    def grids(self, *cases):
        """Each case is a kernel's statement, and the sides of its picture."""
        return self.script(f"""
            for number, (statement, width, height) in enumerate({cases!r}):
                source = f'''int at(int x, int y, int step) {{{{ return y * step + x; }}}}
                    kernel void k{{number}}(global const float* in, global float* out,
                            int width, int height, int out_pitch) {{{{
                        int x = get_global_id(0), y = get_global_id(1); {{statement}}; }}}}'''
                ones = np.ones(width * height, "f4")
                sides = map(np.int32, (width, height, height))
                build(source).all_kernels()[0](
                    queue, (width, height), None, buffer(ones), buffer(ones * 2), *sides)
        """)

    def test_the_height_for_the_pitch_however_it_is_written(self):
        forms = ["at(x, y, height)", "mad24(y, height, x)", "y * (size_t)height + x", "y * 48 + x"]
        report = self.trace(self.grids(*[(f"out[{form}] = 1", 64, 48) for form in forms]), status=3)
        self.assertEqual([each["kind"] for each in report["findings"]], ["pitch"] * 4)

    def test_the_height_for_the_pitch_in_a_range_of_one_dimension(self):
        command = self.script("""
            width, height, pitch = map(np.int32, sys.argv[1:])
            head = "(global float* out, int width, int height, int pitch) {"
            head += "int i = get_global_id(0);"
            program = build(f'''
                kernel void pixels{head}
                    if (i < width * height) out[i / width * pitch + i % width] = 1; }}
                kernel void rows{head}
                    for (int x = 0; x < width && i < height; ++x) out[i * pitch + x] = 1; }}''')
            for kernel, items in [(program.pixels, width * height), (program.rows, height)]:
                out = buffer(np.zeros(width * height, "f4"))
                kernel(queue, (-(-items // 32) * 32,), None, out, width, height, pitch)
        """)
        for width, height, kind in [(61, 43, "pitch"), (43, 61, "overrun")]:
            right = [*command, str(width), str(height), str(width)]
            self.assertEqual(self.trace(right)["findings"], [])
            findings = self.trace([*right[:-1], str(height)], status=3)["findings"]
            self.assertEqual([each["kind"] for each in findings], [kind] * 2)
            for each in findings:
                self.mentions(each["message"], f"{height}, the height", f"the width, {width}")

    def flat(self, statement, width, height, items):
        return self.script(f"""
            build('''kernel void k(global float* out, int width, int height) {{
                int i = get_global_id(0); {statement}; }}''').k(
                queue, ({items},), None, buffer(np.zeros({width * height}, "f4")),
                np.int32({width}), np.int32({height}))
        """)

    def test_a_range_of_one_dimension_for_half_a_picture(self):
        command = self.flat("if (i < width * height / 2) out[i] = 1", 25, 12, 300)
        self.assertEqual(self.trace(command)["findings"], [])

    def test_a_range_of_rows_that_is_rounded_up(self):
        for width, height in [(75, 100), (100, 75)]:
            row = "for (int x = 0; x < width; ++x) out[i * width + x] = 1"
            report = self.trace(self.flat(row, width, height, 128), status=3)
            _, hint = self.only_finding(report, "overrun")["message"].split("\n")
            self.mentions(hint, "128 items", f"{height} rows", "y >= height")

    def test_a_row_that_is_one_too_long_gets_no_hint_about_rows(self):
        row = "for (int x = 0; x <= width && i < height; ++x) out[i * width + x] = 1"
        for items in (100, 128):
            report = self.trace(self.flat(row, 75, 100, items), status=3)
            self.assertNotIn("rows", self.only_finding(report, "overrun")["message"])

    def test_right_kernels_that_write_a_part_or_transpose(self):
        command = self.grids(
            ("if (y == 8) out[y * width + x] = 0", 8, 16),
            ("if (y < 33) out[y * width + x] = 0", 32, 64),
            ("if (y < 33) out[y * width + x] = 0", 48, 40 - 1),
            ("if (y * width + x == 47 * 48 + 63) out[y * width + x] = height * x", 64, 48),
            ("out[x * out_pitch + y] = in[y * width + x]", 40, 24),
        )
        self.assertEqual(self.trace(command)["findings"], [])

    def test_a_range_that_is_rounded_up(self):
        report = self.trace(self.compiled("rounded_range", 128, 1000, 64, 100), status=3)
        finding = self.only_finding(report, "overrun")
        where = [finding[key] for key in ("kernel", "launch", "argument", "count")]
        self.assertEqual(where, ["twice", 2, "out", 2])
        self.mentions(
            finding["message"], "96 bytes past the end", "1024 items", "1000 elements", "return"
        )
        self.assertEqual(launches(report), {"twice": 4})


class Calls(Traced):
    def test_each_failure_is_explained_and_keeps_its_code(self):
        command = self.compiled("failing_calls")
        done = self.clfilter("trace", *command, status=3)
        self.assertEqual(done.stdout, self.plain(command).stdout)
        self.mentions(
            done.stderr,
            "source-1:2:12: error: use of undeclared identifier 'b'\n    a[0] = b\n           ^\n",
            "did you mean 'scale'?",
            "argument 1 (float gain) of kernel 'scale' is given 8 bytes, but has 4",
            "argument 3 (float* spare) of kernel 'scale' is local memory",
            "none has the index 4",
            "lacks argument 1 (float gain), whose clSetKernelArg has failed, "
            "and argument 2 (int n)",
            "a range of 100x30, which its work-group of 16x10 does not divide. "
            "Round the range up to 112x30",
            "404 bytes from 0 on go past the end of a buffer of 400",
            "the row pitch is 20",
            "CL_INVALID_BUFFER_SIZE",
            "CL_INVALID_HOST_PTR",
        )

    def test_an_error_in_an_include_is_shown_there(self):
        Path("my folder").mkdir()
        Path("my folder/part.cl").write_text("\nint one() { return uno; }\n")
        command = self.script("""
            os.chdir("my folder")
            build('#line 50\\n#include "part.cl"\\n' + TWICE, "-I", ".")
        """)
        message = self.trace(command, status=3)["findings"][0]["message"]
        self.mentions(message, "part.cl:2:20: error", "int one() { return uno; }")


class Unnoticed(Traced):
    def test_buffers_look_and_work_as_without(self):
        command = self.compiled("buffers")
        without = self.plain(command)
        self.assertEqual((without.returncode, len(without.stdout.splitlines())), (0, 37))
        report = self.trace(command)
        self.assertEqual(report["stdout"], without.stdout)
        self.assertEqual([each["kind"] for each in report["findings"]], ["not-ascii", "unguarded"])

    def test_the_same_with_sub_buffers_as_on_a_gpu(self):
        if not SIMULATOR.exists():
            self.skipTest("Oclgrind is not installed")
        command = self.compiled("buffers")
        expected = self.plain(command).stdout
        self.with_environment(OCL_ICD_VENDORS=str(SIMULATOR), PLATFORM="0")
        report = self.trace(command)
        self.assertEqual(report["kernels"][0]["device"], "Oclgrind Simulator")
        # Oclgrind calls destructors in another order.
        self.assertCountEqual(report["stdout"].splitlines(), expected.splitlines())
        self.only_finding(self.trace(self.compiled("rounded_range", 100), status=3), "overrun")

    def test_the_same_on_a_driver_that_mishandles_sub_buffers(self):
        if not SIMULATOR.exists():
            self.skipTest("Oclgrind is not installed")
        command = self.compiled("buffers")
        sums = self.plain(command).stdout.splitlines()[-7:]
        self.with_environment(OCL_ICD_VENDORS=str(SIMULATOR), PLATFORM="0")
        report = self.trace(self.under("careless_layer", command))
        self.assertEqual(report["stdout"].splitlines()[-7:], sums)
        self.mentions(str(report["findings"]), "the driver cannot safely put inside a larger one")

    def test_input_output_and_the_exit_code(self):
        line = "read word; echo $word $# $1 $2; echo err >&2; exit 7"
        done = self.shell(f"echo in | $CLFILTER trace -q -- sh -c '{line}' sh -- --help", status=7)
        self.assertEqual((done.stdout, done.stderr), ("in 2 -- --help\n", "err\n"))
        self.clfilter("trace", "sh", "-c", "kill -USR1 $$", status=-signal.SIGUSR1)
        self.assertIn("cannot be started", self.clfilter("trace", "./absent", status=2).stderr)

    def test_the_environment_gains_only_what_the_manual_names(self):
        added = set(self.clfilter("trace", "env").stdout.split("\n")) - set(
            tool("env").decode().split("\n")
        )
        self.assertEqual(
            {line.split("=")[0] for line in added},
            {"OPENCL_LAYERS", "CLFILTER_TRACE", "OPENCV_OPENCL_CACHE_ENABLE", "PYOPENCL_NO_CACHE"},
        )

    def test_the_table(self):
        done = self.clfilter("trace", *self.compiled("rounded_range", 64, 128))
        self.assertRegex(
            done.stderr, r"^kernel +launches +total ms +mean ms +device\ntwice +2 +[\d.]+ "
        )

    def test_an_interrupt_is_the_programs(self):
        command = self.script("""
            import signal
            build(TWICE).twice(queue, (100,), None, buffer(numbers))
            signal.signal(signal.SIGTERM, lambda *_: os._exit(9))
            print(flush=True)
            while True:
                threading.Event().wait(0.05)
        """)
        words = [os.environ["CLFILTER"], "trace", "-q", "--record", "kept", *command]
        with subprocess.Popen(words, stdout=subprocess.PIPE) as tracing:
            tracing.stdout.readline()
            tracing.terminate()
        self.assertEqual(tracing.returncode, 9)
        self.clfilter("verify", "--suite", "kept/suite.toml")


class Blame(Traced):
    def test_a_write_before_the_start_and_of_the_same_value(self):
        report = self.trace(
            self.script("""
                a, b = buffer(numbers), buffer(numbers)
                program = build(
                    "kernel void left(global float* a, global float* b) { b[-2] = 0; }"
                    "kernel void copy(global float* a, global float* b) { a[100] = b[100]; }")
                program.left(queue, (100,), None, a, b)
                program.copy(queue, (1,), None, a, b)
            """),
            status=3,
        )
        left, copy = (each["message"] for each in report["findings"])
        self.assertIn("'left' writes up to 8 bytes before the start of argument 1 (float* b)", left)
        self.assertRegex(copy, r"'copy' writes up to [34] bytes past the end of argument 0")

    def test_writes_that_leave_many_numbers_as_they_are(self):
        statements = ["fmax(a[i], 0)", "clamp(a[i], -1.f, 1.f)", "fabs(a[i])", "fmin(a[i], 0)"]
        command = self.script(f"""
            for number, value in enumerate({statements}):
                source = "kernel void k%d(global float* a) {{ int i = get_global_id(0); a[i] = %s;"
                (kernel,) = build(source % (number, value) + "}}").all_kernels()
                kernel(queue, (128,), None, buffer(numbers))
        """)
        self.assertEqual(self.trace(command, status=3)["errors"], 4)

    def test_hints_on_a_size_in_elements_and_a_loose_check(self):
        command = self.script("""
            body = ("(global float* a, int n) {"
                    "int i = get_global_id(0); if (i %s n) return; a[i] = 1; }")
            program = build("kernel void right" + body % ">=" + "kernel void loose" + body % ">")
            program.right(queue, (128,), None, cl.Buffer(context, 0, 128), np.int32(128))
            program.loose(queue, (128,), None, buffer(numbers), np.int32(100))
        """)
        small, loose = self.trace(command, status=3)["findings"]
        self.assertIn("multiply it by 4", small["message"])
        self.assertIn("> in place of >=", loose["message"])

    def test_of_two_sub_buffers_the_one_at_the_end(self):
        command = self.script("""
            whole = buffer(np.zeros(512, "f4"))
            build("kernel void k(global float* a, global float* b) { a[0] = b[256] = 1; }").k(
                queue, (1,), None, whole.get_sub_region(0, 1024), whole.get_sub_region(1024, 1024))
        """)
        self.assertEqual(self.trace(command, status=3)["findings"][-1]["argument"], "b")

    def test_a_kind_that_is_allowed(self):
        command = self.compiled("rounded_range", 100)
        self.only_finding(self.trace(command, "--allow", "overrun"), "overrun", "warning")
        self.trace(command, "--allow", "launch", status=3)
        self.clfilter("trace", "--allow", "all", "true", status=2)

    def test_a_crash(self):
        command = self.compiled("host_pointer", "null")
        finding = self.only_finding(self.trace(command, status=3), "crash")
        self.mentions(finding["message"], "launch 1 of kernel 'twice' crashed", "is a null pointer")
        report = self.trace(["sh", "-c", '"$@"; true', "sh", *command], status=3)
        self.assertIn(
            "child process died in launch 1", self.only_finding(report, "crash")["message"]
        )

    def test_a_crash_of_the_host_is_no_kernels(self):
        command = self.script(
            "build(TWICE).twice(queue, (100,), None, buffer(numbers)); os.abort()"
        )
        self.only_finding(self.trace(command, status=-signal.SIGABRT), "crash", "warning")

    def test_a_hang(self):
        command = self.script("""
            spin = build("kernel void spin(volatile global float* a, int n) { "
                         "while (a[0] == n) {} }").spin
            for n in (0, 1):
                spin(queue, (1,), None, buffer(numbers), np.int32(n))
            queue.finish()
        """)
        report = self.trace(command, "--timeout", "2", status=3)
        finding = self.only_finding(report, "hang")
        self.assertIn("launch 2 of kernel 'spin' was stopped after 2 s", finding["message"])
        self.assertGreaterEqual(report["kernels"][0]["ms"], 2000)

    def test_threads_and_queues(self):
        body = """
            program = build(TWICE + TWICE.replace("twice", "other"))
            def work(name, last, properties):
                own = cl.CommandQueue(context, properties=properties)
                kernel, data, done = cl.Kernel(program, name), buffer(numbers), []
                for items in [100] * 19 + [last]:
                    done = [kernel(own, (items,), None, data, wait_for=done)]
                done[0].wait()
                os.write(1, b"%d\\n" % read(data, numbers)[0])
            unordered = cl.command_queue_properties.OUT_OF_ORDER_EXEC_MODE_ENABLE
            jobs = [("twice", 100, 0), ("twice", 100, unordered),
                    ("other", int(sys.argv[1]), unordered)]
            for job in jobs:
                threading.Thread(target=work, args=job).start()
        """
        report = self.trace([*self.script(body), "100"])
        self.assertEqual((report["stdout"], report["findings"]), ("1048576\n" * 3, []))
        self.assertEqual(launches(report), {"twice": 40, "other": 20})
        finding = self.only_finding(self.trace([*self.script(body), "101"], status=3), "overrun")
        self.assertEqual((finding["kernel"], finding["launch"]), ("other", 20))

    def test_launches_that_wait_for_a_user_event(self):
        command = self.script("""
            twice, data, gate = build(TWICE).twice, buffer(numbers), cl.UserEvent(context)
            for items in (100, 102, 100):
                twice(queue, (items,), None, data, wait_for=[gate])
            threading.Event().wait(1.5)
            gate.set_status(cl.command_execution_status.COMPLETE)
            print(read(data, numbers)[0])
        """)
        report = self.trace(command, "--timeout", "1", status=3)
        finding = self.only_finding(report, "overrun")
        self.assertEqual((report["stdout"], finding["launch"], finding["count"]), ("8.0\n", 2, 1))
        self.assertEqual(launches(report), {"twice": 3})

    def test_an_overrun_just_before_a_launch_of_another_queue(self):
        command = self.script("""
            twice, data, gate = build(TWICE).twice, buffer(numbers), cl.UserEvent(context)
            queues, last, spare = [queue, cl.CommandQueue(context)], gate, buffer(numbers)
            for turn in range(40):
                own, after = queues[turn % 2], None
                if sys.argv[1] == "directly":
                    after = [last]
                elif turn % 4 == 0:
                    cl.enqueue_copy(own, spare, data, wait_for=[last])
                else:
                    cl.enqueue_barrier(own, wait_for=[last])
                last = twice(own, (100 + turn % 2,), None, data, wait_for=after)
            gate.set_status(cl.command_execution_status.COMPLETE)
            for each in queues:
                each.finish()
        """)
        for follows in ("directly", "through other commands"):
            with self.subTest(follows):
                finding = self.only_finding(self.trace([*command, follows], status=3), "overrun")
                self.assertEqual((finding["launch"], finding["count"]), (2, 20))

    def test_a_launch_after_an_event_that_has_failed(self):
        command = self.script("""
            gate = cl.UserEvent(context)
            gate.set_status(-5)
            build(TWICE).twice(queue, (100,), None, buffer(numbers), wait_for=[gate])
            os._exit(0)
        """)
        self.assertEqual(self.trace(command, "--timeout", "5")["findings"], [])

    def test_child_processes(self):
        self.compiled("rounded_range")
        report = self.trace(
            ["sh", "-c", "./rounded_range 64 & ./rounded_range 64 100; wait"], status=3
        )
        self.assertEqual((report["processes"], launches(report)), (2, {"twice": 3}))

    def test_what_cannot_be_guarded_is_said_once(self):
        report = self.trace(
            self.script("""
                twice = build(TWICE).twice
                shared = cl.csvm_empty(context, 100, "f4")
                for _ in range(3):
                    twice(queue, (100,), None,
                          cl.Buffer(context, flags.USE_HOST_PTR, hostbuf=numbers))
                    twice(queue, (100,), None, cl.SVM(shared))
                queue.finish()
            """)
        )
        own, shared = report["findings"]
        self.assertEqual((own["count"], shared["count"]), (1, 1))
        self.assertIn("CL_MEM_USE_HOST_PTR", own["message"])
        self.assertIn("shared virtual memory", shared["message"])


class Loaders(Traced):
    def without_layers(self, folder):
        """A copy of the loader that looks for its layers under another name."""
        usual = re.search(r"libOpenCL\S* => (\S+)", tool("ldd", os.environ["CLFILTER"]).decode())[1]
        Path(folder).mkdir()
        patched = Path(usual).read_bytes().replace(b"OPENCL_LAYERS", b"OPENCL_NOTHIN")
        Path(folder, "libOpenCL.so.1").write_bytes(patched)
        return str(Path(folder).resolve())

    def test_the_usual_one_is_worked_around(self):
        command = self.compiled("rounded_range", 100)
        self.with_environment(LD_LIBRARY_PATH=self.without_layers("old"))
        loader, overrun = self.trace(command, status=3)["findings"]
        self.mentions(loader["message"], "old/libOpenCL.so.1 has no layers, so the program gets")
        self.assertEqual(overrun["kind"], "overrun")

    def test_a_programs_own_is_named(self):
        own = f"LD_LIBRARY_PATH={self.without_layers('own')}"
        report = self.trace(["env", own, *self.compiled("rounded_range", 64)])
        self.assertIn(
            "no OpenCL call was seen", self.only_finding(report, "loader", "warning")["message"]
        )

    def test_a_missing_layer(self):
        shutil.copy(os.environ["CLFILTER"], "alone")
        self.assertIn("libclfilter-layer.so", self.shell("./alone trace true", status=4).stderr)
