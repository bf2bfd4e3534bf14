#pragma once
#include "classroom/exports/graded_class.hpp"

namespace memlings::classroom {

/// Things of one kind that a person should look at.
struct Notice {
  std::string title;
  std::vector<Mention> items;
};

/// The most urgent first, and none that is empty.
std::vector<Notice> notices_of(const GradedClass& graded);

}  // namespace memlings::classroom
