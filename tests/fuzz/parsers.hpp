#pragma once

#include <string>

namespace prospect::test {

/// Gives the bytes to the parser of that name, and returns whether it took them. Anything but a
/// clean refusal or a sound result escapes as an exception.
bool try_parser(const std::string& parser, const std::string& bytes);

}  // namespace prospect::test
