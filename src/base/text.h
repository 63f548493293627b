#pragma once

#include <ctime>
#include <string>
#include <string_view>

namespace cistream {

// `bytes` with U+FFFD in place of whatever is not UTF-8.
std::string ValidUtf8(std::string_view bytes);

// A user's text for a message: in quotes, cut short, with control characters escaped.
std::string Quoted(std::string_view text);

// Appends a cell of a tab-separated table. Control characters, which would break the table, become spaces.
void AppendTableText(std::string& out, std::string_view text);

// Appends the fewest digits that give `number` back, or NA for NaN.
void AppendTableNumber(std::string& out, float number);

// Seconds since 1970 as 2027-01-02T09:30:00Z.
std::string FormatTime(std::time_t seconds);

std::string_view Trimmed(std::string_view text);

std::string Lowercase(std::string_view text);
std::string Uppercase(std::string_view text);

// The first `longest` bytes of `text` as printable ASCII that is safe in hub files and tracks: a line break or a final
// backslash would end or join lines, and genome browsers put labels into HTML.
std::string BrowserText(std::string_view text, std::size_t longest);

}  // namespace cistream
