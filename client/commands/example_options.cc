#include "commands/example_options.h"

#include "commands/commands.h"
#include "formats/fields.h"

namespace cistream {

void ExampleOptions::Declare(Arguments& arguments, const std::string& default_width) {
  arguments.Text("--genome", genome, kGenomeHelp);
  arguments.Number(
      "--ratio", [this](double ratio) { settings_.set_ratio(ratio); }, "Negatives to draw per positive (default: 1)");
  arguments.Text("--exclude", exclude, "Regions that neither class may overlap, such as a blacklist");
  arguments.Text(
      "--width", width_,
      "N to centre regions on their summits or midpoints, or `given` to keep them (default: " + default_width + ")");
  arguments.Whole(
      "--top", [this](int top) { settings_.mutable_peaks()->set_top(top); },
      "Keep the N strongest peaks, by signalValue or else score");
  arguments.Flag("--skip-invalid", skip_invalid_, kSkipHelp);
}

Status ExampleOptions::OpenInputs() {
  for (const std::string* const argument : {&positives, &negatives, &exclude}) {
    ASSIGN_OR_RETURN(Input input, Input::Open(*argument, argument == &exclude));
    inputs_.push_back(std::move(input));
  }
  return Ok();
}

StatusOr<v1::ExampleSettings> ExampleOptions::Settings(Session& session) const {
  v1::ExampleSettings settings = settings_;
  settings.set_genome(session.NameOf(genome));
  if (const auto seed = session.options().seed) settings.set_seed(*seed);
  v1::PeakSettings& peaks = *settings.mutable_peaks();
  peaks.set_skip_invalid(skip_invalid_);
  peaks.set_keep_intervals(width_ == "given");
  if (!width_.empty() && width_ != "given") {
    const std::int64_t width = ParseWholeNumber(width_).value_or(0);
    if (!InRange(width, 1, std::numeric_limits<std::int32_t>::max()))
      return BadInput("--width must be a number of bases, or `given`");
    peaks.set_width(static_cast<std::int32_t>(width));
  }
  return settings;
}

}  // namespace cistream
