package io.thawless.s3;

import static com.github.tomakehurst.wiremock.client.WireMock.aResponse;
import static com.github.tomakehurst.wiremock.client.WireMock.anyRequestedFor;
import static com.github.tomakehurst.wiremock.client.WireMock.get;
import static com.github.tomakehurst.wiremock.client.WireMock.getRequestedFor;
import static com.github.tomakehurst.wiremock.client.WireMock.urlMatching;
import static io.thawless.archive.ArchiveWriter.GUID;
import static io.thawless.archive.ArchiveWriter.raws;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.github.tomakehurst.wiremock.WireMockServer;
import io.thawless.archive.ArchiveWriter;
import io.thawless.bucket.BucketWriter;
import io.thawless.flows.FlowResult;
import io.thawless.journal.Compression;
import io.thawless.journal.TestEvent;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Archives on S3, through the NAR as it is shipped. */
class S3ArchiveIT {

    private static final String ARCHIVED = """
            <?xml version="1.0" encoding="UTF-8"?>
            <Error><Code>InvalidObjectState</Code>
            <Message>The operation is not valid for the object's storage class</Message>
            <StorageClass>GLACIER</StorageClass></Error>""";

    private static S3Server s3;

    @TempDir
    Path home;

    private ArchiveWriter archive;

    @BeforeAll
    static void start() throws Exception {
        s3 = new S3Server();
    }

    @AfterAll
    static void stop() throws Exception {
        s3.close();
    }

    @BeforeEach
    void prepare() {
        archive = new ArchiveWriter(home.resolve("staging"));
    }

    @Test
    void readsEachBucketOnceAndWritesBackToS3() throws Exception {
        archive.frozen("_internal/db_20_10_1_" + GUID, 1, 20);
        BucketWriter replica = archive.open("_internal/rb_20_10_1_" + GUID, 1, 30);
        replica.delete(replica.write(TestEvent.of("secret"))).finishOpen();
        archive.frozen("odd +%20 name/db_20_10_2", 2, 5);
        archive.frozen("web/db_20_10_3", 3, 5);
        archive.pack("web/db_20_10_3", "db_20_10_3/", "web/db_20_10_3.tar.gz");
        archive.frozen("web/db/3f/a0/4~" + GUID + "/guidSplunk-" + GUID, 4, 5);
        archive.receipt("web/db/3f/a0/4~" + GUID, "web", "db_20_10_4_" + GUID, GUID);
        archive.frozen("web/inflight-db_20_10_3", 3, 5);
        s3.upload(archive.root(), "mixed/");

        FlowResult result = s3.flow("journal-to-json", home)
                .with("archive.path", s3.url("mixed"))
                .with("output.dir", s3.url("json"))
                .option("--verbose")
                .execute()
                .expectStatus(0);

        Map<String, byte[]> files = s3.read("json/");
        List<String> events = new ArrayList<>();
        for (byte[] file : files.values()) {
            for (String line : new String(file, UTF_8).lines().toList()) {
                events.add(new ObjectMapper().readTree(line).get("_raw").asText());
            }
        }
        assertThat(events)
                .containsExactlyInAnyOrderElementsOf(Stream.of(raws(1, 30), raws(2, 5), raws(3, 5), raws(4, 5))
                        .flatMap(List::stream)
                        .toList());
        assertThat(files.keySet())
                .containsExactlyInAnyOrderElementsOf(archive.buckets().stream()
                        .map(bucket -> bucket.filename() + ".jsonl")
                        .toList());
        assertThat(result.output()).contains("Unfinished Copies Skipped: 1").doesNotContain(S3Server.SECRET_KEY);
    }

    @Test
    void isSearchedWithoutNifi() throws Exception {
        archive.frozen("web/db_1700000000_1700000000_1", 1, 3);
        s3.upload(archive.root(), "searched/");

        FlowResult result =
                s3.search("searched", home).option("--format", "raw").execute().expectStatus(0);

        assertThat(result.output().lines().toList().subList(0, 3)).isEqualTo(raws(1, 3));
        assertThat(result.output()).hasLineCount(4).contains("The answer is complete");
    }

    @Test
    void listsInBulkAndSaysWhatNeedsRestoring() throws Exception {
        for (int id = 0; id < 1100; id++) {
            s3.put("cold/old/db_20_10_" + id + "_" + GUID + "/rawdata/journal.gz", new byte[1]);
        }
        archive.frozen("web/db_40_30_1_" + GUID, 1);
        archive.frozen("web/db_40_30_2_" + GUID, 2);
        archive.frozen("web/rb_40_30_2_" + GUID, 2);
        s3.upload(archive.root(), "cold/");
        // The server has no storage classes, so a proxy answers for the originals as AWS does for Glacier.
        WireMockServer proxy = s3.proxy();
        try {
            proxy.stubFor(get(urlMatching("/archive/cold/web/db_.*"))
                    .willReturn(aResponse().withStatus(403).withBody(ARCHIVED)));

            s3.flow("archive-inventory", home, "http://127.0.0.1:" + proxy.port())
                    .with("archive.path", s3.url("cold"))
                    .with("indexes", "web")
                    .with("output.dir", "out")
                    .execute()
                    .expectStatus(1);

            assertThat(proxy.findAll(getRequestedFor(urlMatching(".*list-type=2.*"))))
                    .hasSizeBetween(1, 10);
        } finally {
            proxy.stop();
        }
        assertThat(Files.readAllLines(home.resolve("out/buckets.csv")))
                .hasSize(4)
                .anyMatch(row -> row.matches("unreadable,web,.*db_40_30_1_.*Glacier.*needs restoring.*"))
                .anyMatch(row -> row.matches("sound,web,web~2~.*/rb_40_30_2_.*"));
    }

    @Test
    void learnsEachBucketByOneRequestForItsStart() throws Exception {
        BucketWriter bucket = new BucketWriter(archive.root().resolve("web/db_20_10_1_" + GUID), Compression.ZSTD, 1);
        Random random = new Random(1);
        for (int i = 0; i < 50_000; i++) {
            bucket.write(TestEvent.of(Long.toHexString(random.nextLong())));
        }
        long size = Files.size(bucket.finish().journalFile());
        s3.upload(archive.root(), "started/");
        WireMockServer proxy = s3.proxy();
        try {
            s3.flow("archive-inventory", home, "http://127.0.0.1:" + proxy.port())
                    .with("archive.path", s3.url("started"))
                    .with("output.dir", "out")
                    .execute()
                    .expectStatus(0);

            assertThat(proxy.findAll(anyRequestedFor(urlMatching(".*journal.zst"))))
                    .extracting(request -> request.getMethod() + " " + request.getHeader("Range"))
                    .containsExactly("GET bytes=0-139263", "HEAD null", "GET bytes=0-" + (size - 1));
        } finally {
            proxy.stop();
        }
    }

    @Test
    void takesAWrongSecretForAnErrorNotForAnEmptyArchive() throws Exception {
        FlowResult result = s3.flow("archive-inventory", home)
                .env("S3_SECRET_KEY", "wrong")
                .with("archive.path", "s3a://" + S3Server.BUCKET)
                .with("output.dir", "out")
                .execute();

        assertThat(result.status()).isNotZero();
        assertThat(result.output()).contains("Cannot list s3a://archive", "403");
    }
}
