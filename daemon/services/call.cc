#include "services/call.h"

#include <algorithm>

#include "base/parallel.h"
#include "base/text.h"
#include "formats/fields.h"

namespace cistream {

Status ForEachChunk(const File& file, const std::function<Status(std::string)>& send) {
  for (std::uint64_t offset = 0;; offset += kChunkBytes) {
    ASSIGN_OR_RETURN(std::string chunk, file.ReadAt(offset, kChunkBytes));
    if (chunk.empty()) return Ok();
    RETURN_IF_ERROR(send(std::move(chunk)));
  }
}

void Call::Mark(google::protobuf::Message& message) {
  message.GetReflection()->MutableUnknownFields(&message)->AddVarint(
      google::protobuf::FieldDescriptor::kFirstReservedNumber, 0);
}

bool Call::IsMarked(const google::protobuf::Message& message) {
  const google::protobuf::UnknownFieldSet& fields = message.GetReflection()->GetUnknownFields(message);
  return !fields.empty() &&
         fields.field(fields.field_count() - 1).number() == google::protobuf::FieldDescriptor::kFirstReservedNumber;
}

bool Call::IsBroken() const {
  if (context_.IsCancelled()) cancelled_ = true;
  return cancelled_;
}

// Asking gRPC costs a system call, and loops ask for every record.
bool Call::Cancelled() const {
  const Clock::time_point now = Clock::now();
  Clock::time_point due = next_poll_;
  return now >= due && next_poll_.compare_exchange_strong(due, now + kPollInterval) ? IsBroken() : cancelled_.load();
}

void Call::Warn(const std::string& message) {
  const std::scoped_lock lock(mutex_);
  warnings_.push_back(ValidUtf8(message));
}

int Call::threads() const {
  const auto entry = context_.client_metadata().find(kThreadsKey);
  if (entry == context_.client_metadata().end()) return 0;
  const std::int64_t threads = ParseWholeNumber({entry->second.data(), entry->second.size()}).value_or(0);
  return static_cast<int>(std::clamp<std::int64_t>(threads, 0, 1 << 16));
}

grpc::Status Gate::Serve(grpc::ServerContext& context, std::string_view /*method*/, Access /*access*/,
                         const std::function<Status(Call&)>& handle) {
  Call call(context);
  return ToGrpcStatus(RunWithThreads(call.threads(), [&] { return handle(call); }));
}

grpc::Status ToGrpcStatus(const Status& status) {
  constexpr std::size_t kLongestMessage = 2000;  // it travels as a header, and those are limited to 8 KiB once escaped
  return {static_cast<grpc::StatusCode>(status.code()), ValidUtf8(MessageOf(status).substr(0, kLongestMessage))};
}

}  // namespace cistream
