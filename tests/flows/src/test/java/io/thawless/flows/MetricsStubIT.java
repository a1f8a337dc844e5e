package io.thawless.flows;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.thawless.archive.ArchiveWriter;
import io.thawless.bucket.metrics.Points;
import io.thawless.journal.Journals;
import io.thawless.journal.RealBuckets;
import io.thawless.nifi.processors.hec.TestCollector;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.io.file.PathUtils;
import org.assertj.core.api.InstanceOfAssertFactories;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A real metrics stub, beside the journal that it had while it was hot. */
class MetricsStubIT {

    private static final String HOT = "hot/_metrics/db/hot_v1_0";
    private static final String MAY_REPEAT = "Events may repeat";

    private final Path metrics = RealBuckets.archive().resolveSibling("metrics");

    @TempDir
    Path folder;

    @AutoClose
    final TestCollector collector = new TestCollector();

    @Test
    void replaysThePointsThatTheHotJournalHad() throws Exception {
        FlowCommand.run("replay-to-hec")
                .in(folder)
                .with("archive.path", metrics)
                .with("hec.url", collector.url())
                .with("output.dir", "out")
                .env("HEC_TOKEN", TestCollector.TOKEN)
                .execute()
                .expectStatus(0);

        assertThat(collector.events().stream().map(MetricsStubIT::describe))
                .hasSize(215)
                .containsExactlyInAnyOrderElementsOf(hotPoints());
        assertThat(collector.texts()).containsOnly("metric");
    }

    @Test
    void replacesTheFileOfAHotBucketWithThatOfItsStub() throws Exception {
        FlowCommand toJson = exportThatHasHadTheHotCopy();

        assertThat(toJson.execute().expectStatus(0).output()).doesNotContain(MAY_REPEAT);

        assertThat(folder.resolve("out").toFile().listFiles(File::isFile))
                .singleElement(InstanceOfAssertFactories.FILE)
                .content()
                .hasLineCount(215);
    }

    @Test
    void saysThatAStubWithoutItsKeyMayRepeatTheFileOfItsHotCopy() throws Exception {
        FlowCommand toJson = exportThatHasHadTheHotCopy();
        for (Path file : ArchiveWriter.files(folder.resolve("archive"))) {
            if (file.endsWith("bucket_info.csv")) {
                Files.delete(file);
            }
        }

        assertThat(toJson.execute().expectStatus(0).output()).contains(MAY_REPEAT);

        assertThat(folder.resolve("out").toFile().listFiles(File::isFile)).hasSize(2);
    }

    /** Its archive now holds the stub alone. */
    private FlowCommand exportThatHasHadTheHotCopy() throws Exception {
        Path archive = folder.resolve("archive");
        PathUtils.copyDirectory(metrics.resolve(HOT), Files.createDirectories(archive.resolve("_metrics/db/hot_v1_0")));
        FlowCommand toJson = FlowCommand.run("journal-to-json")
                .in(folder)
                .with("archive.path", archive)
                .with("include.hot", true)
                .with("output.dir", "out");
        toJson.execute().expectStatus(0);
        PathUtils.cleanDirectory(archive);
        PathUtils.copyDirectory(metrics.resolve("warm"), archive);
        return toJson;
    }

    private List<String> hotPoints() throws IOException {
        return Journals.read(Files.readAllBytes(metrics.resolve(HOT).resolve("rawdata/journal.zst"))).stream()
                .map(Points::keptOf)
                .toList();
    }

    private static String describe(JsonNode envelope) {
        List<List<String>> fields = new ArrayList<>();
        envelope.get("fields").forEachEntry((name, value) -> fields.add(List.of(name, value.asText())));
        fields.removeIf(field -> field.get(0).equals("archive_bucket"));
        List<String> origin = List.of("host", "source", "sourcetype").stream()
                .map(name -> envelope.get(name).asText())
                .toList();
        return Points.describe(
                envelope.get("time").decimalValue().stripTrailingZeros().toPlainString(), origin, fields);
    }
}
