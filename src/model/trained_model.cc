#include "model/trained_model.h"

#include "cistream/v1/file.pb.h"
#include "model/sealed_file.h"
#include "model/word_model.h"

namespace cistream {
namespace {

constexpr SealedFormat kModelFormat = {"cistream model", 1};

StatusOr<std::unique_ptr<Model>> LoadPredictor(v1::Predictor& predictor) {
  if (predictor.has_words()) return WordModel::Load(std::move(*predictor.mutable_words()));
  return Error(StatusCode::kFailedPrecondition, "this is a kind of model from a newer version; upgrade cistream");
}

}  // namespace

std::string EncodeModelFile(const TrainedModel& trained) {
  v1::ModelContent content;
  *content.mutable_info() = trained.info;
  const auto positives = trained.held_out_positives.ascending();
  const auto negatives = trained.held_out_negatives.ascending();
  content.mutable_held_out_positives()->Add(positives.begin(), positives.end());
  content.mutable_held_out_negatives()->Add(negatives.begin(), negatives.end());
  content.mutable_peaks()->Add(trained.peaks.begin(), trained.peaks.end());
  trained.model->Save(*content.mutable_predictor());
  return Seal(kModelFormat, content);
}

StatusOr<TrainedModel> DecodeModelFile(std::string_view bytes) {
  v1::ModelContent content;
  RETURN_IF_ERROR(Unseal(kModelFormat, bytes, content));
  ASSIGN_OR_RETURN(std::unique_ptr<Model> model, LoadPredictor(*content.mutable_predictor()));
  const auto distribution = [](const auto& scores) { return ScoreDistribution({scores.begin(), scores.end()}); };
  return TrainedModel{std::move(model),
                      content.info(),
                      distribution(content.held_out_positives()),
                      distribution(content.held_out_negatives()),
                      {content.peaks().begin(), content.peaks().end()}};
}

v1::Metrics MeasureClasses(const ScoreDistribution& positives, const ScoreDistribution& negatives) {
  const Metrics measured = Measure(positives, negatives);
  v1::Metrics metrics;
  metrics.set_auroc(measured.auroc);
  metrics.set_auprc(measured.auprc);
  metrics.set_sensitivity(measured.sensitivity);
  metrics.set_specificity(measured.specificity);
  metrics.set_accuracy(measured.accuracy);
  metrics.set_mcc(measured.mcc);
  metrics.set_positives(static_cast<std::uint32_t>(positives.size()));
  metrics.set_negatives(static_cast<std::uint32_t>(negatives.size()));
  return metrics;
}

}  // namespace cistream
