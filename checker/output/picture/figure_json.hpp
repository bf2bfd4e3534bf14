#pragma once
#include "output/json/json_value.hpp"
#include "output/picture/figures.hpp"

namespace memlings::picture {

Json scene_json(const Scene& scene);
Json warp_json(const WarpSample& sample);
Json pitched_use_json(const PitchedUse& use);

}  // namespace memlings::picture
