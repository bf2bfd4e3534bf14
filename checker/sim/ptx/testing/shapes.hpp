#pragma once

/// Has seven bytes that nothing writes.
struct alignas(16) Padded {
  char tag;
  double value;
};

struct Table {
  int entries[5];
};
