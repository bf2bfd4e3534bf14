#pragma once
#include <functional>

#include "output/picture/recording.hpp"

namespace memlings {
struct Card;
class Observer;
}  // namespace memlings

namespace memlings::picture {

/// For `Supervision::observer`: fills in `recording`, which must outlive the run.
std::function<Observer&(const Card&, const SourceMap&)> record_into(Recording& recording);

}  // namespace memlings::picture
