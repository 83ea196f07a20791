// Turns the bytes of a user's file into UTF-8.
#pragma once

#include <string>

#include "table/reading.hpp"

namespace prospect {

/// Unpacks gzip, converts the text from its encoding and drops a byte-order mark. A workbook gives
/// its table as CSV. Plain UTF-8 is not copied, and the result holds no NUL. Throws InputError,
/// naming the kind of file, if it is no text.
std::string decode_text(const std::string& name, std::string bytes, const Reading& reading = {});

}  // namespace prospect
