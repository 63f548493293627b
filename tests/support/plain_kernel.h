#pragma once

#include <string_view>

#include "words/kernel.h"

namespace cistream::test {

// G(x, y) as its definition reads, letter by letter. Only c(m) comes from the engine; kernel_test.cc checks that.
double PlainKernel(const WordKernel& kernel, std::string_view x, std::string_view y);

}  // namespace cistream::test
