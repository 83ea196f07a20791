#pragma once

#include <string_view>

namespace prospect {

/// "major.minor.patch".
std::string_view version();

}  // namespace prospect
