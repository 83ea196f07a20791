// The version of the library that a program is linked with.
//
//   std::cout << "prospect " << prospect::version() << '\n';
#pragma once

#include <string_view>

namespace prospect {

/// Returns the version as "major.minor.patch".
std::string_view version();

}  // namespace prospect
