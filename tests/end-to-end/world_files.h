#pragma once

#include "support/checks.h"
#include "support/daemon.h"
#include "support/dna.h"
#include "support/models.h"

namespace cistream::test {

// A folder with the files of the small test world.
class WorldFiles : public testing::Test {
 protected:
  // A daemon on `data` that has the genome as "g" and the model as "m".
  [[nodiscard]] std::unique_ptr<Daemon> StartDaemon(const Words& arguments = {},
                                                    const Environment& environment = {}) const {
    return std::make_unique<Daemon>(data, Words{"--genome", "g=" + genome, "--model", "m=" + model} + arguments,
                                    environment);
  }

  // Arguments for a job that takes minutes.
  [[nodiscard]] Words SlowTraining(const std::string& genome_name) const {
    return {"train", peaks, "--genome", genome_name, "--word-length", "12", "--folds", "100"};
  }

  const World& world = World::Get();
  const Folder folder;
  const std::string data = folder / "data";
  const std::string genome = folder.Write("genome.fa", AsFasta(world.contigs));
  const std::string peaks = folder.Write("peaks.narrowPeak", world.NarrowPeak());
  const std::shared_ptr<const TrainedModel> trained = MotifModel();
  const std::string model = folder.Write("model.cism", EncodeModelFile(*trained));
};

}  // namespace cistream::test
