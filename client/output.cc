#include "output.h"

#include <fmt/format.h>

#include <google/protobuf/util/json_util.h>

#include <array>
#include <charconv>
#include <cmath>
#include <cstdio>
#include <nlohmann/json.hpp>

#include "base/text.h"

namespace cistream {
namespace {

using Json = nlohmann::ordered_json;

// Protobuf's JSON puts 64-bit numbers in quotes. Ours are counts, which scripts want as numbers.
void UnquoteNumbers(const google::protobuf::Descriptor& type, Json& object) {
  for (const auto& [key, value] : object.items()) {
    const google::protobuf::FieldDescriptor& field = *type.FindFieldByName(key);
    if (value.is_object() && !field.is_map()) UnquoteNumbers(*field.message_type(), value);
    if (value.is_string() && field.type() == google::protobuf::FieldDescriptor::TYPE_INT64)
      value = std::stoll(value.get<std::string>());
  }
}

void AppendKeyRows(const Json& value, const std::string& key, std::string& out) {
  if (value.is_structured()) {
    for (const auto& [name, inner] : value.items())
      AppendKeyRows(inner, key.empty() ? name : fmt::format("{}.{}", key, name), out);
    return;
  }
  std::string text = value.is_string() ? value.get<std::string>() : value.dump();
  if (value.is_number_float()) text = fmt::format("{:.7g}", value.get<double>());
  if (text.empty()) return;
  out += key + '\t';
  AppendTableText(out, text);
  out += '\n';
}

}  // namespace

StatusOr<Output> Output::Open(const std::string& path) {
  Output output;
  if (!path.empty() && path != "-" && path != "/dev/stdout") {
    ASSIGN_OR_RETURN(output.file_, AtomicFile::Create(path));
  }
  return output;
}

Status Output::Write(std::string_view bytes) {
  if (file_) return file_->file().Write(bytes);
  const bool written = std::fwrite(bytes.data(), 1, bytes.size(), stdout) == bytes.size() && std::fflush(stdout) == 0;
  return written ? Ok() : SystemError("standard output");
}

Status CheckDistinct(const std::vector<std::string>& outputs, const std::vector<std::string>& inputs) {
  const auto resolved = [](const std::string& path) {
    std::error_code ignored;
    return std::filesystem::weakly_canonical(std::filesystem::absolute(path, ignored), ignored);
  };
  std::vector<std::filesystem::path> used;
  for (const std::string& input : inputs) {
    if (std::error_code ignored; std::filesystem::is_regular_file(input, ignored)) used.push_back(resolved(input));
  }
  if (std::ranges::count(inputs, "-") > 1) return BadInput("only one input can come from standard input");
  for (const std::string& output : outputs) {
    if (output.empty() || output == "/dev/null") continue;
    if (std::ranges::count(used, resolved(output)) > 0)
      return BadInput("{} is named twice; give each output a file of its own", output);
    used.push_back(resolved(output));
  }
  return Ok();
}

StatusOr<Table> Table::Open(const std::string& path, TableStyle style, std::vector<std::string> columns) {
  ASSIGN_OR_RETURN(Output output, Output::Open(path));
  return Table(std::move(output), style, std::move(columns));
}

StatusOr<Table> Table::Open(const std::string& path, TableStyle style, const google::protobuf::Descriptor& row_type) {
  std::vector<std::string> columns(row_type.field_count());
  for (int i = 0; i < row_type.field_count(); ++i) columns[i] = row_type.field(i)->name();
  return Open(path, style, std::move(columns));
}

Table::Table(Output output, TableStyle style, std::vector<std::string> columns)
    : output_(std::move(output)), style_(style), columns_(std::move(columns)) {
  if (style_ == TableStyle::kWithHeader) {
    for (const std::string& column : columns_) AddCell(column);
    buffer_ += '\n';
  }
  if (style_ != TableStyle::kJson) return;
  buffer_ = R"({"rows":[)";
  for (std::string& column : columns_) column = Json(column).dump() + ':';
}

void Table::StartRow() {
  if (style_ == TableStyle::kJson) buffer_ += has_rows_ ? ",\n{" : "\n{";
  has_rows_ = true;
  column_ = 0;
}

void Table::StartCell() {
  if (column_ > 0) buffer_ += style_ == TableStyle::kJson ? ',' : '\t';
  if (style_ == TableStyle::kJson) buffer_ += columns_[column_];
  ++column_;
}

void Table::AddCell(std::string_view text) {
  StartCell();
  if (style_ == TableStyle::kJson) {
    buffer_ += Json(text).dump();
  } else {
    AppendTableText(buffer_, text);
  }
}

void Table::AddCell(float number) {
  StartCell();
  if (style_ == TableStyle::kJson && !std::isfinite(number)) {
    buffer_ += "null";
  } else {
    AppendTableNumber(buffer_, number);
  }
}

void Table::AddCell(std::int64_t number) {
  StartCell();
  const fmt::format_int digits(number);
  buffer_.append(digits.data(), digits.size());
}

void Table::AddCell(double number) {
  StartCell();
  std::array<char, 32> digits{};
  buffer_.append(digits.data(), std::to_chars(digits.begin(), digits.end(), number, std::chars_format::general, 6).ptr);
}

void Table::AddCell(std::span<const float> numbers) {
  for (const float number : numbers) AddCell(number);
}

void Table::AddCell(const google::protobuf::Message& fields) {
  using Field = google::protobuf::FieldDescriptor;
  const google::protobuf::Reflection& values = *fields.GetReflection();
  for (int i = 0; i < fields.GetDescriptor()->field_count(); ++i) {
    const Field* const field = fields.GetDescriptor()->field(i);
    if (field->type() == Field::TYPE_STRING) AddCell(values.GetString(fields, field));
    if (field->type() == Field::TYPE_FLOAT) AddCell(values.GetFloat(fields, field));
    if (field->type() == Field::TYPE_DOUBLE) AddCell(values.GetDouble(fields, field));
    if (field->type() == Field::TYPE_INT32) AddCell(std::int64_t{values.GetInt32(fields, field)});
    if (field->type() == Field::TYPE_INT64) AddCell(values.GetInt64(fields, field));
  }
}

Status Table::Flush() {
  if (!has_rows_) return Ok();  // a command that fails before its first row prints nothing
  const Status written = output_.Write(buffer_);
  buffer_.clear();
  return written;
}

Status Table::Commit() {
  if (style_ == TableStyle::kJson) buffer_ += "]}\n";
  RETURN_IF_ERROR(output_.Write(buffer_));
  return output_.Commit();
}

std::string FormatSummary(const google::protobuf::Message& message, bool json) {
  google::protobuf::util::JsonPrintOptions options;
  options.preserve_proto_field_names = true;
  options.always_print_primitive_fields = true;
  std::string text;
  static_cast<void>(google::protobuf::util::MessageToJsonString(message, &text, options));  // fails only for Any
  Json object = Json::parse(text);
  UnquoteNumbers(*message.GetDescriptor(), object);
  if (json) return object.dump() + '\n';
  std::string table = "key\tvalue\n";
  AppendKeyRows(object, "", table);
  return table;
}

Status PrintSummary(const google::protobuf::Message& message, bool json, const std::string& path) {
  ASSIGN_OR_RETURN(Output output, Output::Open(path));
  RETURN_IF_ERROR(output.Write(FormatSummary(message, json)));
  return output.Commit();
}

}  // namespace cistream
