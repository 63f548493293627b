#include "model/sealed_file.h"

#include <libdeflate.h>

#include <limits>

#include "cistream/v1/file.pb.h"

namespace cistream {
namespace {

std::uint32_t Checksum(std::string_view bytes) { return libdeflate_crc32(0, bytes.data(), bytes.size()); }

}  // namespace

std::string Seal(SealedFormat format, const google::protobuf::MessageLite& content) {
  v1::SealedFile file;
  file.set_kind(std::string(format.kind));
  file.set_format_version(format.version);
  file.set_content(content.SerializeAsString());
  file.set_checksum(Checksum(file.content()));
  return file.SerializeAsString();
}

Status Unseal(SealedFormat format, std::string_view bytes, google::protobuf::MessageLite& content) {
  v1::SealedFile file;
  file.set_kind(std::string(format.kind));
  if (!bytes.starts_with(file.SerializeAsString()) || bytes.size() > std::numeric_limits<int>::max()) {
    return BadInput("this is not a {} file, or its start is damaged", format.kind);
  }
  const bool parsed = file.ParseFromArray(bytes.data(), static_cast<int>(bytes.size()));
  if (parsed && file.format_version() > format.version) {
    return Error(
        StatusCode::kFailedPrecondition,
        "this {} file has format version {}, which is newer than the {} that this program reads; upgrade cistream",
        format.kind, file.format_version(), format.version);
  }
  if (!parsed || file.format_version() == 0 || file.content().empty() || file.checksum() != Checksum(file.content()) ||
      !content.ParseFromString(file.content())) {
    return Error(StatusCode::kDataLoss, "this {} file is damaged or cut short", format.kind);
  }
  return Ok();
}

}  // namespace cistream
