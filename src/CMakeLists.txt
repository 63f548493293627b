# One library per folder. A layer's include path shows only itself and the layers that it names, so an include that
# breaks the layering does not compile.
#   SOURCES  plain files     KERNELS  Highway files, which include themselves and so cannot be batched
#   USES     lower layers and libraries that its headers need     HIDES  libraries that only its sources need
function(cistream_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 layer "" "" "SOURCES;KERNELS;USES;HIDES")
  list(TRANSFORM layer_SOURCES PREPEND ${name}/)
  list(TRANSFORM layer_KERNELS PREPEND ${name}/)
  set(view ${CMAKE_CURRENT_BINARY_DIR}/include/${name})
  file(MAKE_DIRECTORY ${view})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${name} ${view}/${name} SYMBOLIC)
  add_library(cistream_${name} STATIC ${layer_SOURCES} ${layer_KERNELS})
  set_source_files_properties(${layer_KERNELS} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  target_include_directories(cistream_${name} PUBLIC ${view})
  target_link_libraries(cistream_${name} PUBLIC ${layer_USES} PRIVATE ${layer_HIDES} cistream_highway cistream_warnings)
endfunction()

cistream_layer(base
  SOURCES address.cc atomic_file.cc cgroup.cc file.cc large_array.cc parallel.cc text.cc
  USES absl::status absl::statusor absl::strings absl::int128 absl::cleanup fmt::fmt
  HIDES Boost::headers TBB::tbb)

target_compile_definitions(cistream_base PUBLIC CISTREAM_VERSION="${PROJECT_VERSION}")

cistream_layer(dna
  SOURCES genome.cc locus_set.cc shuffle.cc
  KERNELS bases.cc
  USES cistream_base)

cistream_layer(formats
  SOURCES input_file.cc line_reader.cc fields.cc bed_reader.cc fasta_reader.cc record_file.cc typed_region.cc
    motif_file.cc motif_reader.cc
    two_bit_record.cc two_bit.cc indexed_fasta.cc genome_file.cc
    bbi_layout.cc bbi_reader.cc bbi_trees.cc bbi_writer.cc big_bed_writer.cc big_wig_writer.cc
  USES cistream_dna
  HIDES PkgConfig::htslib PkgConfig::libdeflate ${BIGWIG_LIBRARY})

cistream_layer(learn
  SOURCES curvature_model.cc folds.cc kernel_svm.cc metrics.cc statistics.cc
  USES cistream_base
  HIDES Boost::headers Eigen3::Eigen)

cistream_layer(words
  SOURCES kernel.cc span_sums.cc word_list.cc word_svm.cc word_table.cc
  KERNELS pair_sums.cc smoothing.cc word_code.cc
  USES cistream_dna cistream_learn)

cistream_layer(motifs
  SOURCES clusters.cc comparison.cc contrast.cc discovery.cc enrichment.cc modules.cc spacing.cc weight_matrix.cc
  KERNELS affinity.cc site_filter.cc
  USES cistream_formats cistream_words)

cistream_layer(model
  SOURCES cross_validation.cc model.cc presets.cc relatives.cc sealed_file.cc trained_model.cc word_model.cc
    word_recipe.cc
  USES cistream_motifs cistream_proto
  HIDES Boost::headers PkgConfig::libdeflate PkgConfig::xxhash)

cistream_layer(analysis
  SOURCES record_set.cc record_scores.cc evaluation.cc variant.cc peaks.cc negatives.cc examples.cc training.cc top_words.cc
    track_source.cc window_track.cc cutoff.cc predictions.cc scan.cc
    matched_sets.cc motif_messages.cc motif_scan.cc set_comparison.cc
  USES cistream_model
  HIDES absl::btree absl::flat_hash_set Boost::headers)

cistream_layer(store
  SOURCES catalog.cc data_directory.cc intake.cc job.cc job_log.cc job_queue.cc stored_catalog.cc
  USES cistream_analysis
  HIDES PkgConfig::xxhash)

cistream_layer(tracks
  SOURCES block_layout.cc survey.cc surveyor.cc live_big_wig.cc live_track.cc hub_file.cc hub_text.cc hubs.cc
    static_hub.cc
  USES cistream_store)
