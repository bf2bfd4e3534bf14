#pragma once
#include <functional>

#include "output/picture/recording.hpp"

namespace memlings {
struct Context;
class Observer;
}  // namespace memlings

namespace memlings::picture {

/// For `Supervision::observer`: fills in `recording`, which must outlive the run.
std::function<Observer&(const Context&, const SourceMap&)> record_into(Recording& recording);

}  // namespace memlings::picture
