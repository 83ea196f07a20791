#include "base/text.hpp"

#include <gtest/gtest.h>

#include <cmath>

namespace prospect::test {
namespace {

TEST(Text, ANumberIsTheWholeText) {
  EXPECT_EQ(parse_number(" +1.5e2 "), 150);
  EXPECT_EQ(parse_number("1e999"), HUGE_VAL);
  for (const char* text : {"", "+", "+-1", "1x", "1 2", "0x10"})
    EXPECT_FALSE(parse_number(text)) << text;
}

TEST(Text, QuotingDisarmsEscapesAndKeepsLetters) {
  EXPECT_EQ(quote("\x1B[2J\xC3\xA9\xFF"), "'\\x1B[2J\xC3\xA9\\xFF'");
  EXPECT_EQ(quote(std::string(500, 'a')).size(), 65);
}

}  // namespace
}  // namespace prospect::test
