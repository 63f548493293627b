#include "formats/fasta_reader.h"

#include <string>

#include "base/text.h"

namespace cistream {
namespace {

constexpr std::size_t kPieceLetters = 1 << 18;

constexpr bool IsSequenceLetter(unsigned char byte) { return byte > ' ' && byte < 127 && byte != '>'; }

bool IsComment(std::string_view text) { return text.starts_with(';') || text.starts_with('#'); }

Status AppendLetters(const LineReader& lines, std::string_view text, std::string& letters) {
  unsigned char odd = 0;  // no early exit, so that the loop is vectorised
  for (const char byte : text) odd |= static_cast<unsigned char>(!IsSequenceLetter(byte));
  if (odd == 0) {
    letters += text;
    return Ok();
  }
  for (const char byte : text) {
    if (IsSequenceLetter(byte)) {
      letters += byte;
    } else if (byte == '>') {
      return lines.Fault("a '>' stands inside a sequence; put each header on a line of its own");
    } else if (byte != ' ' && byte != '\t') {
      return lines.Fault("the byte 0x{:02X} stands inside a sequence; remove it", static_cast<unsigned char>(byte));
    }
  }
  return Ok();
}

}  // namespace

bool StartsAsFasta(LineReader& lines) {
  while (lines.Next()) {
    const std::string_view text = Trimmed(lines.line());
    if (text.empty() || IsComment(text)) continue;
    lines.Hold();
    return text.starts_with('>');
  }
  return false;
}

Status ReadFasta(LineReader& lines, const std::function<Status(const FastaPiece&)>& visit) {
  if (!StartsAsFasta(lines)) {
    RETURN_IF_ERROR(lines.status());
    return lines.Fault("this is not FASTA, which starts with a line such as \">chr1\"");
  }
  std::string name;
  std::string letters;
  std::int64_t header_line = 0;
  bool in_sequence_line = false;
  const auto hand_over = [&](bool is_last) {
    const Status status = header_line == 0 ? Ok() : visit({name, header_line, letters, is_last});
    letters.clear();
    return status;
  };
  while (lines.Next()) {
    const std::string_view text = Trimmed(lines.line());
    if (lines.starts_line()) in_sequence_line = !text.starts_with('>') && !IsComment(text);
    if (in_sequence_line) {
      if (letters.size() >= kPieceLetters) RETURN_IF_ERROR(hand_over(false));
      RETURN_IF_ERROR(AppendLetters(lines, text, letters));
    } else if (lines.starts_line() && text.starts_with('>')) {
      RETURN_IF_ERROR(hand_over(true));
      const std::string_view header = Trimmed(text.substr(1));
      name = header.substr(0, header.find_first_of(" \t"));
      header_line = lines.number();
    }
  }
  RETURN_IF_ERROR(lines.status());
  return hand_over(true);
}

}  // namespace cistream
