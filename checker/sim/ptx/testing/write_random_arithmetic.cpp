// Prints random functions that both nvcc and the host's compiler build, for random_arithmetic_test.cpp.
#include <cstdio>
#include <random>
#include <string>
#include <string_view>
#include <vector>

namespace {

constexpr int function_count = 40;
constexpr int statement_count = 30;
constexpr unsigned seed = 20240229;

/// `$u` stands for one of three `unsigned` variables; `w` is 64 bits wide, `f` a float, `d` a double and `#` a small
/// number. None of these has undefined behaviour.
const std::vector<std::string_view> statements = {
    "$u = $u + $u * $u;",
    "$u -= $u ^ ~$u;",
    "$u += ($u & $u) | $#;",
    "$u ^= $u << ($u & 31);",
    "$u += $u >> $#;",
    "$u ^= int($u) >> ($u & 31);",
    "$u += $u / ($u >> $# | 1);",
    "$u += $u % ($u >> $# | 1);",
    "$u ^= int($u) / int($u >> 1 >> $# | 1);",
    "$u ^= int($u) % int($u >> 1 >> $# | 1);",
    "$u += $u / ($# + 3) + int($u) % ($# + 3);",
    "$u += (signed char)$u * (unsigned short)$u;",
    "$u ^= (short)$u / 7 + ((unsigned char)$u >> 2);",
    "$u += smaller(int($u), int($u)) - smaller($u, $u);",
    "$u += (short)$u < (short)$u;",
    "$u = rotated($u + $u, $u);",
    "$u ^= wide($u) * $u >> 32;",
    "$u += $w >> $#;",
    "$w = $w * $w + $u;",
    "$w += (long long)int($u) * int($u);",
    "$w ^= $w << ($u & 63);",
    "$w -= (long long)$w >> ($u & 63);",
    "$w += $w / ($w >> $# | 1) + $w % ($u | 1);",
    "$w ^= (long long)$w / ($# + 3);",
    "$w += smaller((long long)$w, (long long)$w);",
    "$w += (huge($w) << 64 | $w) / (huge($u) << $# << 40 | $w | 1);",
    "$w ^= (huge($w) * $w - $w) >> 64;",
    "$f = $f * $f + $f;",
    "$f = $f / $f - $f;",
    "$f = fmaf($f, $f, -$f);",
    "$f += sqrtf(fabsf($f));",
    "$f -= floorf($f) + ceilf($f) * rintf($f) - truncf($f);",
    "$f = float(int($u)) / float($u);",
    "$f += float($w) / float((long long)$w);",
    "$f = float($d);",
    "$u += int(bounded($f, 2e9f));",
    "$u ^= bits($f);",
    "$d = $d * $d - $d;",
    "$d = fma($d, $d, double($f));",
    "$d = $d / $d + sqrt(fabs($d));",
    "$d += floor($d) - rint($d);",
    "$d = double($w) / double(int($u));",
    "$w += (long long)bounded($d, 9e18);",
    "$w ^= bits($d);",
    "$u += ($f <= $f) + 2 * !($d > $d) + 4 * ($f != $f);",
    "if ($u % 3 == 0) { $s } else { $s }",
    "if ($f < $f || (long long)$w >= (long long)$w) { $s }",
    "for (unsigned n = $u % 5; n > 0; --n) { $s if ($u & 4) continue; $s if ($u % 7 == 0) break; }",
};

constexpr std::string_view preamble = R"(#include <math.h>
#include <string.h>
#ifdef __CUDACC__
#define BOTH __host__ __device__ inline
#else
#define BOTH inline
#endif
using wide = unsigned long long;
using huge = __uint128_t;
template <class T> BOTH T smaller(T a, T b) { return a < b ? a : b; }
template <class T> BOTH T bounded(T x, T limit) { return x < limit && x > -limit ? x : 1; }
BOTH unsigned rotated(unsigned a, unsigned n) { return a << (n & 31) | a >> (-n & 31); }
// Only NaNs may differ between host and card.
BOTH unsigned bits(float x) { unsigned b; memcpy(&b, &x, 4); return x == x ? b : 1; }
BOTH wide bits(double x) { wide b; memcpy(&b, &x, 8); return x == x ? b : 1; }
struct Variables { unsigned u[3]; float f[3]; wide w[3]; double d[3]; };
)";

std::string expanded(std::string_view pattern, std::mt19937& random) {
  std::string text;
  for (std::size_t at = 0; at < pattern.size(); ++at) {
    if (pattern[at] != '$') {
      text += pattern[at];
    } else if (const char kind = pattern[++at]; kind == 's') {
      text += expanded(statements[random() % statements.size()], random);
    } else {
      text += kind == '#' ? std::to_string(random() % 31) : std::string("v.") + kind + '[' + "012"[random() % 3] + ']';
    }
  }
  return text;
}

}  // namespace

int main() {
  std::mt19937 random(seed);
  std::string text(preamble), kernels, table;
  for (int function = 0; function < function_count; ++function) {
    const std::string name = "compute_" + std::to_string(function);
    text += "BOTH Variables " + name + "(Variables v) {\n";
    for (int statement = 0; statement < statement_count; ++statement) text += "  " + expanded("$s", random) + "\n";
    text += "  return v;\n}\n";
    kernels += "__global__ void run_" + name + "(Variables* v) { v[threadIdx.x] = " + name + "(v[threadIdx.x]); }\n";
    table += name + ", ";
  }
  text += "#ifdef __CUDACC__\n" + kernels + "#else\nVariables (*const computations[])(Variables) = {" + table +
          "};\n#endif\n";
  return std::fputs(text.c_str(), stdout) < 0;
}
