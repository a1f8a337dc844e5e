package io.thawless.job;

import static io.thawless.archive.ArchiveWriter.GUID;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.thawless.archive.ArchiveWriter;
import io.thawless.archive.Listing;
import io.thawless.archive.Selection;
import io.thawless.bucket.metrics.StubWriter;
import io.thawless.bucket.metrics.TestSeries;
import io.thawless.bucket.metrics.TsidxWriter;
import io.thawless.search.Search;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

@ParameterizedClass
@ValueSource(booleans = {true, false})
class JobPlanTest {

    private static final String URL = "https://splunk:8088";
    private static final String STUB = "cpu/db_1700000000_1699999960_1";
    private static final List<TestSeries> SERIES = TestSeries.generate(1, 4, 5, 2);
    private static final Job EVERYTHING = SentEvents.job("", URL, "", "", "");
    private static final Job EXPORT =
            new Job("archive", "", Search.ALL, false, false, new Destination.Folder("out", "JSON"), "");

    @TempDir
    Path root;

    private final SentEvents sent;
    private ArchiveWriter archive;

    JobPlanTest(boolean hearsHowFar) {
        sent = new SentEvents(hearsHowFar);
    }

    @BeforeEach
    void start() {
        archive = new ArchiveWriter(root);
    }

    private JobPlan run(Job job) throws IOException {
        return sent.run(job, archive.at(""), Selection.ALL.withHot(true), Integer.MAX_VALUE);
    }

    private void writeTwoIndexes() throws IOException {
        archive.frozen("web/db_20_10_1", 1, 30);
        archive.frozen("mail/db_20_10_1", 2, 12);
    }

    private void assertEachCameOnce(int events) {
        assertThat(sent.arrived).hasSize(events);
        assertThat(sent.repeats()).isZero();
        assertThat(sent.counted).isZero();
    }

    @Test
    void sendsOnlyTheIndexThatWasAdded() throws IOException {
        writeTwoIndexes();
        run(SentEvents.job("index=web", URL, "", "", ""));

        JobPlan plan = run(SentEvents.job("index=web OR index=mail", URL + "/", "", "", ""));

        assertThat(plan.sentBefore()).isEqualTo(Map.of("web", 1L));
        assertEachCameOnce(42);
    }

    @Test
    void sendsOnlyTheIndexThatWasRenamed() throws IOException {
        writeTwoIndexes();
        run(EVERYTHING);

        run(SentEvents.job("", URL, "", "mail=old_mail", ""));

        assertEachCameOnce(42 + 12);
    }

    @Test
    void countsWhatAnotherSearchMayHaveSent() throws IOException {
        writeTwoIndexes();
        run(SentEvents.job("_raw=1-2*", URL, "", "", ""));

        run(SentEvents.job("_raw=1-*", URL, "", "", ""));

        assertThat(sent.repeats()).isEqualTo(11);
        assertThat(sent.counted).isEqualTo(30);
    }

    @Test
    void sendsNothingToTheSameSplunkAtANewAddress() throws IOException {
        writeTwoIndexes();
        run(EVERYTHING);

        assertThat(run(SentEvents.job("", "https://new", URL, "", "")).done()).isEqualTo(2);
        assertThat(run(SentEvents.job("", "https://new", "", "", "")).done()).isEqualTo(2);
        assertThat(run(SentEvents.job("", "https://third", "", "", "")).tasks()).hasSize(2);
    }

    @Test
    void sendsEverythingOnceMoreForEachNewWord() throws IOException {
        writeTwoIndexes();
        run(EVERYTHING);

        run(SentEvents.job("", URL, "", "", "again"));
        run(SentEvents.job("", URL, "", "", "again"));
        run(EVERYTHING);

        assertThat(sent.total()).isEqualTo(2 * 42);
    }

    private void writeHotMetrics(int series) throws IOException {
        StubWriter.writeHot(root.resolve("cpu/hot_v1_1"), 1, SERIES.subList(0, series))
                .finish();
    }

    private void writeStub() throws IOException {
        StubWriter.write(root.resolve(STUB), 2, new TsidxWriter(5, SERIES));
    }

    @Test
    void sendsNothingOfAStubWhoseHotCopyHadAllItsPoints() throws IOException {
        writeHotMetrics(4);
        run(EVERYTHING);
        writeStub();

        run(EVERYTHING);

        assertEachCameOnce(20);
    }

    @Test
    void countsThePointsOfAStubWhoseHotCopyHadSome() throws IOException {
        writeHotMetrics(3);
        run(EVERYTHING);
        writeStub();

        run(EVERYTHING);

        assertThat(sent.arrived).hasSize(20);
        assertThat(sent.repeats()).isEqualTo(15);
        assertThat(sent.counted).isEqualTo(20);
    }

    @Test
    void countsThePointsOfAStubThatCannotBeMatchedWithItsHotCopy() throws IOException {
        writeHotMetrics(4);
        run(EVERYTHING);
        PathUtils.cleanDirectory(root);
        writeStub();
        PathUtils.deleteFile(root.resolve(STUB).resolve("bucket_info.csv"));

        run(EVERYTHING);

        assertThat(sent.repeats()).isEqualTo(20);
        assertThat(sent.counted).isEqualTo(20);
    }

    @Test
    void sendsOnlyTheAddedTimesOfAHotCopyThatComesAfterItsStub() throws IOException {
        writeStub();
        run(SentEvents.job("earliest=1699999980", URL, "", "", ""));
        PathUtils.deleteDirectory(root.resolve(STUB));
        writeHotMetrics(3);

        assertThat(run(SentEvents.job("earliest=1699999980", URL, "", "", "")).tasks())
                .isEmpty();
        run(EVERYTHING);

        assertEachCameOnce(4 * 3 + 3 * 2);
    }

    @Test
    void keepsTheNamesOfHotBucketsFilesOnceTheyHaveRolled() throws IOException {
        History first = new History();
        writeHotMetrics(3);
        archive.frozen("web/hot_v1_5", 5, 15);
        List<Task> whileHot = Plans.of(EXPORT, archive.list(Selection.ALL.withHot(true)), first)
                .tasks();
        History kept = History.fromLines(first.linesOfHotNames(first.run(now -> EXPORT, "", Instant.EPOCH))
                .lines());
        PathUtils.cleanDirectory(root);
        writeStub();
        archive.frozen("web/db_20_10_5_" + GUID, 5, 40);

        Listing rolled = archive.at("").identify(Selection.ALL, kept, () -> false);

        assertThat(Plans.of(EXPORT, rolled, kept).tasks())
                .extracting(task -> task.bucket().filename())
                .hasSize(2)
                .isEqualTo(
                        whileHot.stream().map(task -> task.bucket().filename()).toList());
    }

    @Test
    void doubtsAStubWithoutItsKeyOnlyOnceAHotBucketOfItsNumberHasGone() throws IOException {
        History history = new History();
        StubWriter.writeHot(root.resolve("disk/hot_v1_1"), 1, SERIES).finish();
        writeStub();
        PathUtils.deleteFile(root.resolve(STUB).resolve("bucket_info.csv"));
        Selection all = Selection.ALL.withHot(true);

        assertThat(Plans.of(EXPORT, archive.list(all), history).tasks())
                .extracting(Task::mayRepeat)
                .containsExactly(false, false);
        PathUtils.deleteDirectory(root.resolve("disk"));
        assertThat(Plans.of(EXPORT, archive.list(all), history).tasks())
                .extracting(Task::mayRepeat)
                .containsExactly(true);
    }

    @Test
    void sendsWhatAStaleReplicaLacked() throws IOException {
        archive.frozen("web/rb_15_10_5_" + GUID, 1, 15);
        run(EVERYTHING);
        archive.frozen("web/db_20_10_5_" + GUID, 1, 40);

        run(EVERYTHING);

        assertEachCameOnce(40);
    }

    @Test
    void sendsAnOpenSliceThatComesLate() throws IOException {
        archive.frozen("web/db_20_10_5", 1, 20);
        run(EVERYTHING);
        archive.open("web/db_20_10_5", 1, 25).finishOpen();

        run(EVERYTHING);

        assertThat(sent.arrived).hasSize(25);
        assertThat(sent.repeats()).isLessThanOrEqualTo(sent.counted);
    }

    @Test
    void sendsOnlyWhatAHotBucketHasGainedAsItGrowsAndRolls() throws IOException {
        archive.open("web/db/hot_v1_5", 1, 13).finishOpen();
        run(EVERYTHING);
        archive.open("web/db/hot_v1_5", 1, 27).finishOpen();
        run(EVERYTHING);
        PathUtils.deleteDirectory(root.resolve("web/db/hot_v1_5"));
        archive.frozen("web/db/db_20_10_5", 1, 33);

        run(EVERYTHING);

        assertEachCameOnce(33);
    }

    @Test
    void sendsNothingAgainWhenALateCopyChangesWhatTheFoldersSeemToMean() throws IOException {
        archive.frozen("web/siteA/db_20_10_5_" + GUID, 1, 10);
        run(EVERYTHING);
        archive.frozen("web/siteB/rb_20_10_5_" + GUID, 1, 10);

        assertThat(run(EVERYTHING).tasks()).isEmpty();
    }

    @Test
    void refusesToSendWhatAnotherRunIsSending() throws IOException {
        writeTwoIndexes();
        Listing listing = archive.at("").identify(Selection.ALL, new History(), () -> false);
        History history = History.fromLines(Plans.of(EVERYTHING, listing, new History()).tasks().stream()
                .map(task -> History.UNDER_WAY + task.handout().toLine()));

        assertThatThrownBy(() -> Plans.of(SentEvents.job("error", URL, "", "", ""), listing, history))
                .hasMessageContaining("already running");
        assertThat(Plans.of(SentEvents.job("", "https://other", "", "", ""), listing, history)
                        .tasks())
                .hasSize(2);
    }

    @Test
    void theStoredFormStaysAsItIs() {
        assertThat(SentEvents.job("index=web error", URL, "https://old", "web=w", "1")
                        .toText())
                .isEqualTo(
                        "format=1&archive=archive&deleted=false&search=search%2F1+%28%22error%22+index%3D%22web%22%29&again=1"
                                + "&urls=https%3A%2F%2Fsplunk%3A8088&former=https%3A%2F%2Fold&to=splunk&map=web%3Dw&salvage=false");
    }
}
