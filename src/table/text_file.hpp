// From the bytes of a user's file to UTF-8.
#pragma once

#include <string>

namespace prospect {

/// Unpacks gzip, drops a byte-order mark, and converts UTF-16 or Windows-1252. The result holds no
/// NUL. Throws InputError, naming the kind of file, if it is no text.
std::string decode_text(const std::string& name, std::string bytes);

}  // namespace prospect
