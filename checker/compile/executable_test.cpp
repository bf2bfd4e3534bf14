// These tests run the real compilers. Most use .cpp files, which take a tenth of nvcc's time.
#include "compile/executable.hpp"

#include <doctest/doctest.h>

#include "compile/own_definitions.hpp"
#include "compile/test_folder.hpp"
#include "compile/test_installation.hpp"
#include "compile/text_scan.hpp"
#include "support/errors.hpp"

using namespace memlings;

namespace {

struct Workbench : TestFolder {
  Snapshot snapshot(const std::string& name, const std::string& text) const {
    return take_snapshot(write(name, text), std::nullopt, toolchain.header_search());
  }
  Object compiled(const std::string& name, const std::string& text, const CompileOptions& options = {}) const {
    return compile(toolchain, snapshot(name, text), options);
  }
  /// With a `driver_text`, as an exercise.
  Refusal link_refusal(const std::string& text, const std::string& driver_text = "") const {
    const Object object = compiled("a.cpp", text);
    const Object driver = compiled("driver.cpp", driver_text, {.role = Role::driver});
    REQUIRE_MESSAGE(!object.refusal, object.compiler_output);
    return Executable(toolchain, {&object}, driver_text.empty() ? nullptr : &driver, snapshot("a.cpp", text))
        .refusal()
        .value();
  }

  Toolchain toolchain{test_installation(), nullptr};
};

const std::string brighten_driver = "void brighten(const float*, int);\nvoid use() { brighten(nullptr, 0); }\n";

}  // namespace

TEST_CASE_FIXTURE(Workbench, "nvcc's errors name the user's own file and line, however it was saved") {
  write("sizes.h", std::string("\xFF\xFEi\0n\0t\0 \0n\0;\0", 14));
  const Object object = compiled("a b.cu", "#include \"sizes.h\"\r// \xCF\xD4\xB4\xE6\rint f() {\r  return n + m;\r}",
                                 {.role = Role::exercise});
  const std::string file = path() / "a b.cu";
  REQUIRE(object.refusal.value().findings.size() == 1);
  CHECK(object.refusal->findings[0].where == SourceLine{file, 4});
  CHECK(contains(object.compiler_output, file + "(4): error: identifier \"m\" is undefined"));
}

TEST_CASE_FIXTURE(Workbench, "a program gets the flags that it needs, readable PTX, and its own path and macros") {
  const Object object = compiled("a.cu",
                                 "template <class F> __global__ void call(F f) { f(); }\n"
                                 "const char* f() { call<<<1, 1>>>([] __device__ {}); return __FILE__ TEXT; }\n",
                                 {.defines = {"TEXT=\", $HOME\""}});
  CHECK(contains(object.bytes, ".entry"));
  CHECK(contains(object.bytes, (path() / "a.cu, $HOME").string()));
}

TEST_CASE_FIXTURE(Workbench, "an old warp vote fails, as it does in a build for a card") {
  const Object object = compiled("a.cu", "__global__ void vote(int* flags) {\n  *flags = __ballot(*flags);\n}");
  CHECK(object.refusal.value().findings.at(0).where.line == 2);
  CHECK(contains(object.refusal->findings[0].help, "__ballot_sync"));
}

TEST_CASE_FIXTURE(Workbench, "a program may be C, C++17 or C++20") {
  CHECK_FALSE(compiled("a.c", "void* f(void); int* g(void) { int* new = f(); return new; }").refusal);
  CHECK_FALSE(compiled("old.cpp", "int requires = 1;").refusal);
  CHECK_FALSE(compiled("new.cpp", "template <class T> concept Small = sizeof(T) < 4;").refusal);
}

TEST_CASE_FIXTURE(Workbench, "editing a header recompiles, even one that a macro names") {
  for (const char* text : {"#include \"word.h\"\nconst char* word = WORD;",
                           "#define HEADER \"word.h\"\n#include HEADER\nconst char* word = WORD;"}) {
    write("word.h", "#define WORD \"before\"");
    CHECK(contains(compiled("a.cpp", text).bytes, "before"));
    write("word.h", "#define WORD \"afterwards\"");
    CHECK(contains(compiled("a.cpp", text).bytes, "afterwards"));
  }
}

TEST_CASE_FIXTURE(Workbench, "a header that only the device's half reads is watched too") {
  const std::string text =
      "#ifdef __CUDA_ARCH__\n#define HEADER \"value.h\"\n#include HEADER\n#else\n#define VALUE 0\n#endif\n"
      "__global__ void fill(int* out) { *out = VALUE; }";
  write("value.h", "#define VALUE 111222");
  CHECK(contains(compiled("a.cu", text).bytes, "111222"));
  write("value.h", "#define VALUE 3334445");
  CHECK(contains(compiled("a.cu", text).bytes, "3334445"));
}

TEST_CASE_FIXTURE(Workbench, "an error of either half is reported once") {
  for (const std::string condition : {"#ifdef", "#ifndef"}) {
    const Object object =
        compiled("a.cu", condition + " __CUDA_ARCH__\nint a = b;\n#endif\n", {.role = Role::exercise});
    CHECK(object.refusal.value().findings.at(0).where.line == 2);
    CHECK(object.compiler_output.find("is undefined") == object.compiler_output.rfind("is undefined"));
  }
}

TEST_CASE_FIXTURE(Workbench, "an nvcc that does not show its steps is run whole") {
  Installation secretive = test_installation();
  secretive.nvcc = write_script(
      "nvcc", "case $* in *--dryrun*) exit 1 ;; esac\nexec '" + test_installation().nvcc.string() + "' \"$@\"");
  const Object object = compile(Toolchain(secretive, nullptr), snapshot("a.cu", "__global__ void idle() {}"), {});
  CHECK(contains(object.bytes, ".entry"));
}

TEST_CASE_FIXTURE(Workbench, "replacing the compiler behind a wrapper invalidates what it made") {
  const ScratchDir toolkit;
  const std::filesystem::path real_nvcc = toolkit.path() / "nvcc";
  Installation wrapped = test_installation();
  wrapped.nvcc = write_script("nvcc", TEST_NVCC " --version; echo '#$ _HERE_=" + toolkit.path().string() + "'");
  write_file_atomically(real_nvcc, "one release");
  const std::string before = Toolchain(wrapped, nullptr).stamp;
  CHECK(Toolchain(wrapped, nullptr).stamp == before);
  write_file_atomically(real_nvcc, "the next release");
  CHECK(Toolchain(wrapped, nullptr).stamp != before);
}

TEST_CASE_FIXTURE(Workbench, "a compiler that was removed or replaced is named") {
  const auto complaint_about = [&](std::filesystem::path Installation::*compiler, const std::string& script) {
    Installation changed = test_installation();
    changed.*compiler = script.empty() ? path() / "removed" : write_script("compiler", script);
    try {
      return Toolchain(changed, nullptr).stamp;
    } catch (const ToolError& error) {
      return std::string(error.what());
    }
  };
  CHECK(contains(complaint_about(&Installation::nvcc, ""), "removed is gone"));
  CHECK(contains(complaint_about(&Installation::nvcc, "echo tools, release 11.8, V11.8.89"), "is nvcc 11.8 now"));
  CHECK(contains(complaint_about(&Installation::nvcc, "exit 1"), "no longer works"));
  CHECK(contains(complaint_about(&Installation::host_compiler, ""), "removed is gone"));
  CHECK(contains(complaint_about(&Installation::host_compiler, "echo '#define __GNUC__ 10'"), "is g++ 10 now"));
  CHECK(contains(complaint_about(&Installation::host_compiler, "echo '#define __clang__ 1'"), "is Clang now"));
}

TEST_CASE_FIXTURE(Workbench, "an error in a library's header is the code's fault, unless an empty file has it too") {
  const ScratchDir toolkit;
  const std::string header = toolkit.path() / "prelude.h";
  write_file_atomically(header, "int prelude = WORD;");
  Installation wrapped = test_installation();
  const auto refusal_with = [&](const std::string& script, const CompileOptions& options) {
    wrapped.host_compiler = write_script("g++", "exec " TEST_HOST_COMPILER " -include " + header + script);
    return compile(Toolchain(wrapped, nullptr), snapshot("a.cpp", "int a;"), options).refusal.value();
  };
  CHECK(contains(refusal_with(" \"$@\"", {}).reason, "fails even on an empty file (" + header + ":1: "));
  CHECK(refusal_with(" -DWORD=1 \"$@\"", {.defines = {"WORD=+"}}).status() == Status::compile_error);
}

TEST_CASE_FIXTURE(Workbench, "a cancelled compilation is no verdict, and is not remembered") {
  const std::atomic<bool> cancelled = true;
  toolchain.cancelled = &cancelled;
  CHECK(compiled("a.cpp", "int a;").refusal.value().reason == cancelled_reason);
  toolchain.cancelled = nullptr;
  CHECK_FALSE(compiled("a.cpp", "int a;").refusal);
}

TEST_CASE_FIXTURE(Workbench, "an undefined function is the code's fault, unless it is a CUDA library's") {
  const Finding finding = link_refusal("void cudaAdd(int);\nint main() {\n  cudaAdd(1);\n}").findings.at(0);
  CHECK(finding.message == "`cudaAdd(int)` is declared and used here, but defined nowhere");
  CHECK(finding.where == SourceLine{path() / "a.cpp", 3});
  CHECK(link_refusal("extern \"C\" int cufftPlan1d();\nint main() { return cufftPlan1d(); }").reason ==
        "the program uses cuFFT (`cufftPlan1d`), which the simulator lacks");
  CHECK(link_refusal("int a;").findings.at(0).message == "the program has no `main` function");
}

TEST_CASE_FIXTURE(Workbench, "an exercise's function must be there, as the driver declares it") {
  CHECK(link_refusal("void darken() {}", brighten_driver).findings.at(0).message ==
        "the checker calls `brighten(float const*, int)`, and this file does not define it");

  const Finding changed = link_refusal("\nvoid brighten(float*, int) {}", brighten_driver).findings.at(0);
  CHECK(changed.message == "the signature of `brighten` has changed, so the checker cannot call it");
  CHECK(changed.where == SourceLine{path() / "a.cpp", 2});

  CHECK(link_refusal("static void brighten(const float*, int) {}", brighten_driver).findings.at(0).help ==
        "remove `static`");
}

TEST_CASE_FIXTURE(Workbench, "an answer's own main and stubs give way to the driver's, optimised or not") {
  const std::string driver_text = R"(#include <cstdio>
    #include <vector>
    int size = 4;
    std::vector<int> table{1, 2, 30};
    int supplied() { return 500; }
    inline int helper() { return 7; }
    struct Box { int value; Box() : value(8) {} };
    int answer();
    extern "C" void __cyg_profile_func_enter(void*, void*) {}
    extern "C" void __cyg_profile_func_exit(void*, void*) {}
    int main() { std::printf("%d %d %d", answer(), helper(), Box().value); })";
  const std::string stubs = R"(#include <cstdlib>
    #include <vector>
    int size = std::atoi("9");
    std::vector<int> table(100, 0);
    int supplied() { return 0; }
    int helper() { return 6000; }
    struct Box { int value; Box() : value(70000) {} };
    int answer() { return size + table.back() + supplied() + helper() + Box().value; }
  )";
  const std::string driver = write("driver.o", compiled("driver.cpp", driver_text, {.role = Role::driver}).bytes);
  const auto output_with = [&](const std::string& main, const CompileOptions& options) {
    const Object object = compiled("a.cpp", stubs + main, options);
    REQUIRE_MESSAGE(!object.refusal, object.compiler_output);
    const std::string answer = write("answer.o", object.bytes);
    const std::string program = path() / "program";
    give_way_to_driver(answer, driver);
    const Capture linker = capture({.arguments = {TEST_HOST_COMPILER, answer, driver, "-o", program}});
    REQUIRE_MESSAGE(linker.succeeded(), linker.output);
    const Capture run = capture({.arguments = {program}});
    CHECK(run.succeeded());
    return run.output;
  };
  CHECK(output_with("int main(int, char**) { std::abort(); }", {.role = Role::driver}) == "76534 7 8");
  CHECK(output_with("void main() {}", {.role = Role::exercise, .card_code = "sm_90"}) == "76534 7 8");
}

TEST_CASE_FIXTURE(Workbench, "a changed return type is noticed, though it links") {
  const std::string driver =
      "#include <doctest/doctest.h>\nfloat total(); int count(); void reset();\n"
      "TEST_CASE(\"\") { total(); count(); reset(); }";
  const Refusal refusal =
      link_refusal("unsigned count() { return 0; }\ndouble total() { return 0; }\nint reset() { return 0; }", driver);
  REQUIRE(refusal.findings.size() == 1);
  CHECK(refusal.findings[0].message == "`total` returns `double`, but the checker expects it to return `float`");
  CHECK(refusal.findings[0].where == SourceLine{path() / "a.cpp", 2});
}
