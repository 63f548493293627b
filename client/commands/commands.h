#pragma once

#include "command_line.h"

namespace cistream {

void AddTrainCommand(Arguments& program);
void AddNegativesCommand(Arguments& program);
void AddEvaluateCommand(Arguments& program);
void AddScoreCommand(Arguments& program);
void AddScanCommand(Arguments& program);
void AddWordsCommand(Arguments& program);
void AddResourceCommands(Arguments& program);
void AddMotifCommands(Arguments& program);
void AddHubCommand(Arguments& program);
void AddJobCommands(Arguments& program);

// Help that several commands share.
inline constexpr const char* kModelHelp = "A .cism file, or with --server a model's name";
inline constexpr const char* kGenomeHelp = "FASTA or 2bit, or with --server a genome's name";
inline constexpr const char* kOutputHelp = "Write to this file instead of standard output";
inline constexpr const char* kSkipHelp = "Drop and count records that do not fit the genome, instead of failing";

}  // namespace cistream
