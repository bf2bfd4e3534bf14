#include "workload.hpp"

int main(int, char** argv) {
  const Workload work(argv);
  const int side = work.side;
  if (work.is("saxpy")) {
    for (int index = 0; index < work.count; ++index) work.out[index] = 2 * work.a[index] + work.b[index];
  } else if (work.is("transpose")) {
    for (int row = 0; row < side; ++row) {
      for (int column = 0; column < side; ++column) work.out[column * side + row] = work.a[row * side + column];
    }
  } else {
    for (int index = 0; index < work.count; ++index) {
      float sum = 0;
      for (int k = 0; k < side; ++k) sum += work.a[index / side * side + k] * work.b[k * side + index % side];
      work.out[index] = sum;
    }
  }
  work.print_checksum();
}
