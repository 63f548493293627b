#include "analysis/motif_messages.h"

#include "base/text.h"

namespace cistream {

v1::Motif ToMessage(const Motif& motif) {
  v1::Motif message;
  message.set_id(motif.is_word ? motif.name : motif.id);
  message.set_name(motif.name);
  if (motif.is_word) return message;
  for (const MotifColumn& column : motif.counts) message.mutable_counts()->Add(column.begin(), column.end());
  return message;
}

StatusOr<Motif> FromMessage(const v1::Motif& message) {
  if (message.counts().empty()) return MotifOfWord(message.id());
  if (message.counts_size() % 4 != 0)
    return BadInput("motif {} must have 4 counts for each position", Quoted(message.id()));
  Motif motif = {message.id(), message.name().empty() ? message.id() : message.name(),
                 std::vector<MotifColumn>(message.counts_size() / 4)};
  for (int i = 0; i < message.counts_size(); ++i) motif.counts[i / 4][i % 4] = message.counts(i);
  RETURN_IF_ERROR(CheckMotif(motif));
  return motif;
}

StatusOr<SiteOptions> FromMessage(const v1::SiteSettings& settings) {
  SiteOptions options;
  if (settings.has_pvalue()) options.pvalue = settings.pvalue();
  if (settings.has_gc()) options.gc = settings.gc();
  if (settings.has_pseudocount()) options.pseudocount = settings.pseudocount();
  RETURN_IF_ERROR(CheckSiteOptions(options));
  return options;
}

}  // namespace cistream
