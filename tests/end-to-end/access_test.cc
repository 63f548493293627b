#include <google/protobuf/descriptor.h>
#include <grpcpp/impl/codegen/proto_utils.h>

#include "cistream/v1/catalog.grpc.pb.h"
#include "cistream/v1/hub.grpc.pb.h"
#include "cistream/v1/job.grpc.pb.h"
#include "cistream/v1/motif.grpc.pb.h"
#include "cistream/v1/scoring.grpc.pb.h"
#include "end-to-end/world_files.h"
#include "google/protobuf/empty.pb.h"

namespace cistream::test {
namespace {

struct RawAnswer {
  grpc::StatusCode code;
  std::string first_response;
};

// Calls any method with one request, given as bytes.
RawAnswer CallRaw(const Daemon& daemon, const std::string& path, const std::string& token,
                  const std::string& request = "") {
  using Any = google::protobuf::Empty;  // it keeps the fields that it does not know
  grpc::ClientContext context;
  if (!token.empty()) context.AddMetadata("authorization", "Bearer " + token);
  const auto channel = daemon.Channel();
  const std::unique_ptr<grpc::ClientReaderWriter<Any, Any>> stream(
      grpc::internal::ClientReaderWriterFactory<Any, Any>::Create(
          channel.get(), grpc::internal::RpcMethod(path.c_str(), grpc::internal::RpcMethod::BIDI_STREAMING), &context));
  Any message;
  message.ParseFromString(request);
  stream->WriteLast(message, {});
  const std::string response = stream->Read(&message) ? message.SerializeAsString() : "";
  while (stream->Read(&message)) {
  }
  return {stream->Finish().error_code(), response};
}

}  // namespace

using Access = WorldFiles;

TEST_F(Access, WithoutTheTokenOnlyHealthAnswers) {
  const auto daemon = StartDaemon();
  Words changing;
  for (const auto* const file :
       {v1::Resource::descriptor()->file(), v1::Job::descriptor()->file(), v1::ScoreRequest::descriptor()->file(),
        v1::GetLinksRequest::descriptor()->file(), v1::ScanMotifsRequest::descriptor()->file()}) {
    const google::protobuf::ServiceDescriptor& service = *file->service(0);
    for (int i = 0; i < service.method_count(); ++i) {
      const std::string path = "/" + service.full_name() + "/" + service.method(i)->name();
      for (const std::string& token : {std::string(), std::string("wrong"), daemon->Token().substr(1)}) {
        const RawAnswer answer = CallRaw(*daemon, path, token);
        EXPECT_EQ(answer.code, grpc::UNAUTHENTICATED) << path;
        EXPECT_EQ(answer.first_response, "");
      }
      if (CallRaw(*daemon, path, daemon->Token("read-token")).code == grpc::PERMISSION_DENIED)
        changing.push_back(service.method(i)->name());
    }
  }
  EXPECT_THAT(changing, ElementsAre("AddResource", "RemoveResource", "Train", "CancelJob"));
  EXPECT_EQ(CallRaw(*daemon, "/grpc.health.v1.Health/Check", "").first_response, "\x08\x01");  // status: SERVING

  const std::string reflection = "/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo";
  const std::string list_services = "\x3A\x01*";
  EXPECT_THAT(CallRaw(*daemon, reflection, daemon->Token("read-token"), list_services).first_response,
              HasSubstr("cistream.v1.ScoringService"));
  for (int i = 0; i < 50; ++i) ASSERT_EQ(CallRaw(*daemon, reflection, "", list_services).first_response, "");
}

TEST_F(Access, TheTokenIsPrivateAndTheReadOnlyOneChangesNothing) {
  const auto daemon = StartDaemon();
  for (const std::string& path : {data, data + "/token", data + "/read-token"}) {
    EXPECT_EQ(static_cast<int>(std::filesystem::status(path).permissions()) & 077, 0) << path;
  }
  const Environment reader = {{"CISTREAM_SERVER", daemon->address()}, {"CISTREAM_TOKEN", daemon->Token("read-token")}};
  EXPECT_EQ(Cistream({"scan", "m", "--genome", "g", "--bigwig", folder / "s.bw"}, reader).status, 0);
  EXPECT_THAT(Cistream({"scan", "m", "--genome", "g", "--name", "t"}, reader).err, HasSubstr("only reads"));
  const Outcome stranger = Cistream({"words", "m", "--server", daemon->address()}, {{"CISTREAM_DATA", folder.path()}});
  EXPECT_EQ(stranger.status, 1);
  EXPECT_THAT(stranger.err, HasSubstr("the token is missing"));
}

TEST_F(Access, ATokenFromTheEnvironmentIsNeverStored) {
  const auto daemon = StartDaemon({}, {{"CISTREAM_TOKEN", "chosen"}});
  EXPECT_THAT(folder.Names("data"), Not(Contains("token")));
  EXPECT_EQ(Cistream({"words", "m", "--server", daemon->address()}, {{"CISTREAM_TOKEN", "chosen"}}).status, 0);
}

TEST_F(Access, BeyondLoopbackItWantsTls) {
  EXPECT_THAT(RunProgram({Built("cistreamd"), "--data", data, "--grpc", "0.0.0.0:0"}).Refusal(),
              HasSubstr("--behind-proxy"));
  for (const std::string name : {"ours", "other"}) {
    ASSERT_EQ(RunProgram({"openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:prime256v1",
                          "-nodes", "-subj", "/CN=" + name, "-addext", "subjectAltName=IP:127.0.0.1", "-keyout",
                          folder / (name + ".key"), "-out", folder / (name + ".pem")})
                  .status,
              0);
  }
  const auto daemon = StartDaemon({"--tls-cert", folder / "ours.pem", "--tls-key", folder / "ours.key"});
  EXPECT_EQ(daemon->Run({"words", "m", "--tls-ca", folder / "ours.pem"}).status, 0);
  EXPECT_EQ(daemon->Run({"words", "m", "--tls-ca", folder / "other.pem"}).status, 1);
  EXPECT_EQ(daemon->Run({"words", "m"}).status, 1);
}

}  // namespace cistream::test
