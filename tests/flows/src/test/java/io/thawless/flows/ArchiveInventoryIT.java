package io.thawless.flows;

import static io.thawless.archive.ArchiveWriter.GUID;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.thawless.archive.ArchiveWriter;
import io.thawless.bucket.BucketWriter;
import io.thawless.journal.RealBuckets;
import io.thawless.journal.TestEvent;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ArchiveInventoryIT {

    @TempDir
    Path home;

    private FlowCommand inventory(Path archive) {
        return FlowCommand.run("archive-inventory")
                .in(home)
                .with("archive.path", archive)
                .with("output.dir", "out");
    }

    private List<CSVRecord> table(String name) throws IOException {
        try (CSVParser parser = CSVParser.parse(
                home.resolve("out").resolve(name),
                UTF_8,
                CSVFormat.RFC4180.builder().setHeader().get())) {
            return parser.getRecords();
        }
    }

    @Test
    void readsEachBucketOnceWhenTheListingComesInSeveralBatches() throws Exception {
        ArchiveWriter archive = new ArchiveWriter(home.resolve("archive"));
        for (int id = 1; id <= 1100; id++) {
            archive.frozen("web/db_20_10_" + id, id, 2);
        }

        assertThat(inventory(archive.root()).execute().expectStatus(0).output())
                .contains("1,100 buckets, 2,200 events");
        assertThat(table("buckets.csv")).hasSize(1100);
    }

    @Test
    void countsTheRealBucketsBySourcetypeAndDay() throws Exception {
        Map<String, Long> expected = RealBuckets.all().stream()
                .filter(bucket -> !bucket.isEarlierCopy())
                .flatMap(bucket -> bucket.events().stream())
                .collect(Collectors.groupingBy(
                        event -> event.sourcetype() + " " + LocalDate.ofEpochDay(event.seconds() / 86_400),
                        Collectors.counting()));

        inventory(RealBuckets.archive()).with("include.hot", true).execute().expectStatus(1);

        assertThat(table("inventory.csv").stream()
                        .collect(Collectors.groupingBy(
                                row -> row.get("sourcetype") + " " + row.get("day"),
                                Collectors.summingLong(row -> Long.parseLong(row.get("events"))))))
                .isEqualTo(expected);
        assertThat(table("buckets.csv"))
                .hasSize(14)
                .filteredOn(row -> row.get("status").equals("emptied"))
                .singleElement()
                .satisfies(row -> assertThat(row.get("reason")).contains("metrics stub"));
    }

    @Test
    void accountsForEveryCopyAndAddsUpBucketsUnderTheFilters() throws Exception {
        ArchiveWriter archive = new ArchiveWriter(home.resolve("archive"));
        archive.frozen("web/db_20_10_1_" + GUID, 1, 5);
        archive.frozen("web/rb_20_10_1_" + GUID, 1, 5);
        BucketWriter bare = archive.open("web/db_20_10_2", 2, 5);
        bare.write(TestEvent.of("formula").from("web-1", "log", "=1+1,\n\"x\""));
        bare.write(TestEvent.of("filtered").from("db-1", "log", "app"));
        bare.delete(bare.write(TestEvent.of("deleted"))).finish();
        ArchiveWriter.cutBetweenSlices(archive.frozen("web/db_20_10_3", 3, 30));
        archive.frozen("web/hot_v1_4", 4);
        Files.createSymbolicLink(archive.root().resolve("unmounted"), home.resolve("nowhere"));

        FlowResult result =
                inventory(archive.root()).with("hosts", "web-*").execute().expectStatus(1);

        assertThat(table("inventory.csv"))
                .map(CSVRecord::toList)
                .containsExactlyInAnyOrder(
                        List.of("web", "app", "2023-11-14", "10", "30"),
                        List.of("web", "'=1+1,\n\"x\"", "2023-11-14", "1", "7"));
        assertThat(table("buckets.csv"))
                .map(row -> row.get("status"))
                .containsExactlyInAnyOrder("sound", "folded", "unverified", "damaged", "skipped", "unreadable");
        assertThat(result.output())
                .containsPattern("web +11 .* 37 B +2023-11-14")
                .contains("include.hot=true", "deleted in Splunk: 1 event");
    }
}
