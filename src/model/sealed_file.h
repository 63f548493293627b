#pragma once

#include <google/protobuf/message_lite.h>

#include <cstdint>
#include <string>
#include <string_view>

#include "base/status.h"

namespace cistream {

// A kind of stored message, and the newest format of it that this program knows.
struct SealedFormat {
  std::string_view kind;
  std::uint32_t version;
};

// The bytes of a v1::SealedFile that holds `content`.
std::string Seal(SealedFormat format, const google::protobuf::MessageLite& content);

// Refuses another kind of file, a damaged one, and one from a newer version.
Status Unseal(SealedFormat format, std::string_view bytes, google::protobuf::MessageLite& content);

}  // namespace cistream
