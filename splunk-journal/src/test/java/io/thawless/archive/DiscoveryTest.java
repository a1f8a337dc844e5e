package io.thawless.archive;

import static io.thawless.archive.ArchiveWriter.GUID;
import static io.thawless.archive.ArchiveWriter.OTHER_GUID;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.thawless.bucket.BucketCopy;
import io.thawless.journal.Compression;
import io.thawless.journal.JournalFormatException;
import io.thawless.journal.JournalWriter;
import io.thawless.journal.RealBuckets;
import io.thawless.journal.TestEvent;
import io.thawless.journal.TimeRange;
import io.thawless.journal.Wildcards;
import io.thawless.storage.LocalStorage;
import io.thawless.storage.StoragePaths;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DiscoveryTest {

    @TempDir
    Path root;

    private ArchiveWriter archive;

    @BeforeEach
    void start() {
        archive = new ArchiveWriter(root);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "web", "web/db_20_10_5", "web/db_20_10_5/rawdata", "web/db_20_10_5/rawdata/journal.gz"})
    void findsTheSameBucketFromAnyLevel(String path) throws IOException {
        archive.frozen("web/db_20_10_5", 1);

        assertThat(archive.at(path).list(Selection.ALL).buckets()).hasSize(1).isEqualTo(archive.buckets());
    }

    @Test
    void findsBucketsAsArchiversLeaveThem() throws IOException {
        archive.frozen("web/db_20_10_1/SPLUNK_BUCKET", 1);
        archive.frozen("web/db_20_10_002 copy", 2);
        Files.move(
                archive.open("web/db_20_10_3", 3, 3).finish().journalFile(), root.resolve("web/db_20_10_3/journal.gz"));
        Files.delete(root.resolve("web/db_20_10_3/rawdata"));
        archive.open("web/db_20_10_4", 4, 3).finishOpen();
        archive.frozen("web/renamed", 5);

        assertThat(archive.buckets())
                .extracting(
                        Bucket::index,
                        Bucket::id,
                        bucket -> BucketFetchTest.whole(bucket).get(0))
                .containsExactly(
                        tuple("web", 0, "5-0"),
                        tuple("web", 1, "1-0"),
                        tuple("web", 2, "2-0"),
                        tuple("web", 3, "3-0"),
                        tuple("web", 4, "4-0"));
    }

    @Test
    void searchesFoldersThatAreNamedLikePartsOfABucket() throws IOException {
        archive.frozen("rawdata/web/db/db_20_10_1", 1);
        archive.frozen("splunk.data/web/db/db_20_10_2", 2);

        assertThat(archive.buckets()).extracting(Bucket::id).containsExactly(1, 2);
        assertThat(archive.at("rawdata").list(Selection.ALL).buckets())
                .extracting(Bucket::id)
                .containsExactly(1);
    }

    @ParameterizedTest
    @CsvSource({
        "db_20_10_1.tar.gz.gpg, binary, it is encrypted",
        "db_20_10_1/rawdata/journal.gz.enc, binary, it is encrypted",
        "2024.tar.age, binary, it is encrypted",
        "2024.gpg, binary, it is encrypted",
        "db_20_10_1.csv, '_time,_raw', it is a CSV export",
        "db_20_10_1/CSV/db_20_10_1.csv.gz, binary, it is a CSV export",
        "db_20_10_1/rawdata/0.gz, binary, before 4.2",
        "db_20_10_1.7z, binary, Unpack it first",
        "db_20_10_1.tgz.001, binary, Join the pieces",
        "db_20_10_1.bin, binary, neither a journal nor a tar",
        "db_20_10_1.txt, -----BEGIN PGP MESSAGE, neither a journal nor a tar"
    })
    void namesWhatItCanNeverReadByItself(String file, String content, String reason) throws IOException {
        archive.file("web/" + file, content.equals("binary") ? "\u0085\1\14\3" : content);

        Listing listing = archive.list(Selection.ALL);

        assertThat(listing.buckets()).isEmpty();
        assertThat(listing.unreadable())
                .singleElement()
                .satisfies(item -> assertThat(item.cause())
                        .hasMessageContaining(reason)
                        .isNotInstanceOf(JournalFormatException.class));
    }

    @ParameterizedTest
    @CsvSource({
        "tgz, backup.gz",
        "tar.xz, backup.xz",
        "tgz, backup.tar.gz.2024-03-01",
        "zip, backup.zip.1",
        "tgz, db_20_10_1.gz",
        "tar, db_20_10_1",
        "zip, db_20_10_1.zip.bak"
    })
    void knowsAPackedFileByItsContent(String format, String name) throws IOException {
        archive.frozen("staging", 1, 5);
        Files.createDirectories(root.resolve("web"));
        Files.move(archive.pack("staging", "db_20_10_1/", "packed." + format), root.resolve("web/" + name));

        assertThat(archive.buckets())
                .extracting(Bucket::index, BucketFetchTest::whole)
                .containsExactly(tuple("web", ArchiveWriter.raws(1, 5)));
    }

    @Test
    void failsForTheFirstPieceOfAPackedFile() throws IOException {
        archive.frozen("staging", 1, 300);
        Path whole = archive.pack("staging", "db_20_10_1/", "backup.tar");
        ArchiveWriter.cut(Files.move(whole, root.resolve("backup.tar_aa")), 2000);

        assertThat(archive.list(Selection.ALL).unreadable())
                .extracting(Unreadable::path)
                .containsExactly(root + "/backup.tar_aa");
    }

    @Test
    void failsForAnOpenSliceThatWasCompressed() throws IOException {
        archive.frozen("web/db_20_10_1", 1);
        archive.file("web/db_20_10_1/rawdata/4096.gz", "\1");
        BucketCopy copy = archive.buckets().get(0).copies().get(0);

        assertThatThrownBy(() -> copy.look(new LocalStorage())).hasMessageContainingAll("4096.gz", "Decompress it");
    }

    @Test
    void failsForAnEncryptedBucketOnlyWhenItsIndexIsWanted() throws IOException {
        archive.file("web/db_20_10_1.tgz.gpg", "\1");
        archive.frozen("mail/db_40_30_1", 1);

        Listing listing = archive.list(Selection.ALL.withIndexes(Wildcards.of("mail")));

        assertThat(listing.buckets()).hasSize(1);
        assertThat(listing.unreadable()).isEmpty();
    }

    @Test
    void accountsForFilesThatHoldNoFurtherEvents() throws IOException {
        archive.frozen("db_20_10_1", 1);
        archive.file("db_20_10_1.csv", "_time,_raw");
        archive.file("db_20_10_1.tgz.sha256", "checksum");
        archive.file("db_20_10_1.log", "copied in 2 s");
        Files.write(root.resolve("web1.gz"), new byte[] {0x1f, (byte) 0x8b, 9, 9});
        Files.write(root.resolve("web2.gz"), new byte[99]);

        Listing listing = archive.list(Selection.ALL);

        assertThat(listing.unreadable()).isEmpty();
        assertThat(listing.skipped())
                .extracting(Skipped::reason)
                .containsExactly(Skipped.Reason.EXPORT, Skipped.Reason.NOT_A_JOURNAL);
        assertThat(listing.buckets())
                .flatMap(archive::copies)
                .containsExactlyInAnyOrder("db_20_10_1", "web1.gz", "web2.gz");
    }

    @ParameterizedTest
    @ValueSource(strings = {"-tmp", ".partial", "._COPYING_", "~", ".Xk3b9a", "_new", " (1)"})
    void neverTakesAStagingCopyForAShortBucket(String suffix) throws IOException {
        ArchiveWriter.cutBetweenSlices(archive.frozen("web/db_20_10_1" + suffix, 1, 35));
        ArchiveWriter.cutBetweenSlices(
                archive.open("web/db_40_30_2" + suffix, 2, 35).finish());
        Path journal = archive.frozen("web/db_60_50_3" + suffix, 3, 35).journalFile();
        ArchiveWriter.cut(journal, Files.size(journal) - 5);
        archive.frozen("staging", 4, 300);
        Path pack = archive.pack("staging", "", "web/db_80_70_4.tar");
        ArchiveWriter.cut(Files.move(pack, Path.of(pack + suffix)), 2000);

        Listing listing = archive.list(Selection.ALL);

        assertThat(listing.buckets()).isEmpty();
        assertThat(listing.unreadable()).hasSize(4).allMatch(DiscoveryTest::isUnfinished);
    }

    private static boolean isUnfinished(Unreadable item) {
        return item.cause() instanceof UnfinishedCopyException;
    }

    @ParameterizedTest
    @CsvSource({
        "db_20_10_1, 35, true",
        "db_20_10_7, 35, true",
        "db_20_10_1, 5, false",
        "db_15_10_1, 35, false",
        "hot_v1_1, 35, false",
        "DISABLED-db_20_10_1, 35, false"
    })
    void passesOverAStagingCopyOnlyBesideOneThatHasAllOfIt(String other, int events, boolean passes)
            throws IOException {
        archive.frozen("web/db_20_10_1-tmp", 1, 35);
        archive.frozen("web/" + other, 1, events);

        Listing listing = archive.list(Selection.ALL.withHot(true));

        assertThat(listing.count(Skipped.Reason.UNFINISHED)).isEqualTo(passes ? 1 : 0);
        assertThat(listing.unreadable()).hasSize(passes ? 0 : 1).allMatch(DiscoveryTest::isUnfinished);
    }

    @Test
    void failsForAStagingCopyOnlyWhenItIsWanted() throws IOException {
        archive.frozen("web/inflight-db_20_10_1", 1);
        archive.frozen("mail/db_40_30_1", 2);

        assertThat(archive.list(Selection.ALL).unreadable()).hasSize(1);
        assertThat(archive.list(Selection.ALL.withIndexes(Wildcards.of("mail"))).unreadable())
                .isEmpty();
        assertThat(archive.list(Selection.ALL.withTime(TimeRange.parse("21", null)))
                        .unreadable())
                .isEmpty();
    }

    @Test
    void waitsForAJournalThatIsStillBeingCopied() throws IOException {
        Path journal = archive.frozen("web/db_20_10_1", 1).journalFile();
        Files.move(journal, journal.resolveSibling("journal.gz._COPYING_"));

        assertThat(archive.list(Selection.ALL).unreadable()).singleElement().matches(DiscoveryTest::isUnfinished);
    }

    @Test
    void neitherReadsHotReplicasNorPassesOverPacksInsideAPack() throws IOException {
        archive.frozen("staging/web/5_" + GUID, 1);
        archive.frozen("staging/web/db_20_10_6", 2);
        archive.pack("staging/web/db_20_10_6", "", "staging/web/db_20_10_6.tgz");
        archive.pack("staging", "", "2024.tar");

        Listing listing = archive.list(Selection.ALL);

        assertThat(listing.buckets()).isEmpty();
        assertThat(listing.count(Skipped.Reason.HOT)).isOne();
        assertThat(listing.unreadable().get(0).cause()).hasMessageContainingAll("unpack it", "db_20_10_6.tgz");
    }

    @Test
    void doesNotListABucketUnderAnotherNameWhenItsStorageFails() throws IOException {
        archive.frozen("flaky/web/db_20_10_1", 1);
        archive.frozen("flaky/web/rb_20_10_2_" + GUID, 2);
        archive.frozen("web/db_20_10_2_" + GUID, 2);

        Listing listing = new Archive(new WatchedStorage(), root.toString()).list(Selection.ALL);

        assertThat(listing.buckets()).extracting(Bucket::bkt).containsExactly("web~2~" + GUID);
        assertThat(listing.unreadable()).extracting(Unreadable::path).contains(root + "/flaky/web/db_20_10_1");
    }

    @Test
    void findsLooseJournalsByNameOrByContent() throws IOException {
        Files.write(root.resolve("journal.gz"), JournalWriter.journal(Compression.GZIP, List.of(TestEvent.of("a"))));
        Files.write(
                root.resolve("march.zst"),
                JournalWriter.journal(Compression.ZSTD, List.of(TestEvent.of("b"), TestEvent.of("c"))));
        Files.write(
                root.resolve("access.log.gz"),
                Compression.GZIP.compress("GET /index.html HTTP/1.1 200".getBytes(UTF_8)));

        Listing listing = archive.list(Selection.ALL);

        assertThat(listing.buckets())
                .map(BucketFetchTest::whole)
                .containsExactlyInAnyOrder(List.of("a"), List.of("b", "c"));
        assertThat(listing.buckets()).extracting(Bucket::filename).doesNotHaveDuplicates();
        assertThat(listing.skipped()).extracting(Skipped::reason).containsExactly(Skipped.Reason.NOT_A_JOURNAL);
        assertThat(archive.at("march.zst").list(Selection.ALL).buckets()).hasSize(1);
    }

    @Test
    void skipsAndCountsWhatSplunkWouldNotSearch() throws IOException {
        archive.frozen("web/db/DISABLED-db_20_10_1", 1);
        archive.frozen("web/db/hot_v1_4", 4);
        archive.frozen("web/db/5_" + GUID, 5);
        Files.createDirectories(root.resolve("web/datamodel_summary/6_" + GUID + "/DM_Web"));

        Listing listing = archive.list(Selection.ALL);

        assertThat(listing.buckets()).isEmpty();
        assertThat(Skipped.Reason.values()).extracting(listing::count).containsExactly(2L, 1L, 0L, 0L, 0L);
        assertThatThrownBy(() -> listing.requireBuckets("web"))
                .hasMessageContainingAll("no Splunk bucket", "3 are skipped");
        assertThat(archive.list(Selection.ALL.withHot(true)).buckets())
                .extracting(Bucket::id, Bucket::hot)
                .containsExactly(tuple(4, true), tuple(5, true));
    }

    @Test
    void listsABucketThatLostItsJournalSoThatItFails() throws IOException {
        Files.createDirectories(root.resolve("web/db_20_10_5"));

        assertThat(archive.buckets()).extracting(Bucket::size).containsExactly(0L);
    }

    @Test
    void reportsWhatItCannotReadAndGoesOn() throws IOException {
        archive.frozen("web/db_20_10_1", 1);
        archive.frozen("forbidden/db_20_10_2", 2);
        Files.createSymbolicLink(root.resolve("unmounted"), root.resolve("nowhere"));

        Listing listing = new Archive(new WatchedStorage(), root.toString()).list(Selection.ALL);

        assertThat(listing.buckets()).hasSize(1);
        assertThat(listing.unreadable())
                .extracting(Unreadable::path)
                .containsExactly(root + "/forbidden", root + "/unmounted");
        assertThatThrownBy(() -> archive.at("typo").list(Selection.ALL)).isInstanceOf(NoSuchFileException.class);
    }

    @Test
    void followsLinksOnceAndEndsLoops() throws IOException {
        archive.frozen("top/web/db_20_10_1", 1);
        archive.frozen("volume/mail/db_20_10_2", 2);
        archive.frozen("unrelated/db_20_10_3", 3);
        Files.createSymbolicLink(root.resolve("top/web/up"), Path.of(".."));
        Files.createSymbolicLink(root.resolve("top/out"), root);
        Files.createSymbolicLink(root.resolve("top/alias"), Path.of("web"));
        Files.createSymbolicLink(root.resolve("top/mail"), root.resolve("volume/mail"));
        Files.createSymbolicLink(root.resolve("volume/mail/again"), root.resolve("volume/mail"));

        assertThat(archive.at("top").list(Selection.ALL).buckets())
                .map(archive::copies)
                .containsExactly(List.of("top/mail/db_20_10_2"), List.of("top/web/db_20_10_1"));
    }

    @Test
    void readsSmartStoreByItsReceipt() throws IOException {
        String uploaded = "remote/anything/db/3f/a0/5~" + GUID;
        archive.frozen(uploaded + "/guidSplunk-" + GUID, 1, 30);
        archive.frozen(uploaded + "/guidSplunk-" + OTHER_GUID, 1, 20);
        archive.receipt(uploaded, "web", "db_20_10_5_" + GUID, OTHER_GUID);
        archive.open("remote/web/db/11/22/6~" + GUID + "/guidSplunk-" + GUID, 2, 3)
                .finish();

        Listing listing = archive.list(Selection.ALL);

        assertThat(listing.buckets()).extracting(Bucket::bkt).containsExactly("web~5~" + GUID);
        assertThat(archive.copies(listing.buckets().get(0)))
                .containsExactly(uploaded + "/guidSplunk-" + OTHER_GUID, uploaded + "/guidSplunk-" + GUID);
        assertThat(listing.unreadable())
                .extracting(DiscoveryTest::isUnfinished, Unreadable::index)
                .containsExactly(tuple(true, "web"));
        assertThat(archive.list(Selection.ALL.withTime(TimeRange.parse("21", null)))
                        .pruned())
                .isOne();
    }

    @Test
    void readsAnUploadWithoutAReceiptIfItsTotalsProveItWhole() throws IOException {
        archive.frozen("web/db/3f/a0/5~" + GUID + "/guidSplunk-" + GUID, 1, 30);
        ArchiveWriter.cutBetweenSlices(archive.frozen("web/db/3f/a1/6~" + GUID + "/guidSplunk-" + GUID, 2, 30));

        Listing listing = archive.list(Selection.ALL);

        assertThat(listing.buckets()).extracting(Bucket::bkt).containsExactly("web~5~" + GUID);
        assertThat(listing.unreadable()).singleElement().matches(DiscoveryTest::isUnfinished);
    }

    @Test
    void reportsADamagedReceipt() throws IOException {
        archive.frozen("web/db/3f/a0/5~" + GUID + "/guidSplunk-" + GUID, 1);
        Files.writeString(root.resolve("web/db/3f/a0/5~" + GUID + "/receipt.json"), "{\"manifest\": ");

        assertThat(archive.list(Selection.ALL).unreadable())
                .singleElement()
                .satisfies(item -> assertThat(item.cause()).hasMessageContaining("not JSON"));
    }

    @ParameterizedTest
    @CsvSource({", 10, 0", ", 10.000001, 1", "20.999999, , 1", "21, , 0", "12, 13, 1"})
    void prunesByTheTimesInTheName(String earliest, String latest, int kept) throws IOException {
        archive.frozen("web/db_20_10_5", 1);

        Listing listing = archive.list(Selection.ALL.withTime(TimeRange.parse(earliest, latest)));

        assertThat(listing.buckets()).hasSize(kept);
        assertThat(listing.pruned()).isEqualTo(1 - kept);
    }

    @Test
    void neverPrunesByTimeABucketWithAnOpenSlice() throws IOException {
        archive.open("web/db_20_10_1", 1, 15).finishOpen();
        archive.open("web/db_20_10_2_" + GUID, 2, 15).finishOpen();
        archive.pack("web/db_20_10_2_" + GUID, "", "web/db_20_10_2_" + GUID + ".tgz");
        archive.frozen("web/db_20_10_3", 3);
        archive.pack("web/db_20_10_3", "", "web/db_20_10_3.tgz");

        Listing listing = archive.list(Selection.ALL.withTime(TimeRange.parse("500", null)));

        assertThat(listing.buckets()).extracting(Bucket::id).containsExactly(1, 2);
        assertThat(listing.pruned()).isOne();
    }

    @Test
    void prunesByIndexAndRefusesANameThatMatchesNothing() throws IOException {
        archive.frozen("web/db_20_10_1", 1);
        archive.frozen("mail/db_20_10_1", 2);

        Listing listing = archive.list(Selection.ALL.withIndexes(Wildcards.of("W*")));

        assertThat(listing.buckets()).extracting(Bucket::index).containsExactly("web");
        assertThat(listing.pruned()).isOne();
        assertThatThrownBy(() -> listing.requireMatches(Wildcards.of("web", "mial")))
                .hasMessage("no index matches mial. The indexes found are mail, web");
    }

    @Test
    void findsEachOfManyBucketsThatAreSearchedSideBySide() throws IOException {
        for (int id = 0; id < 120; id++) {
            String bucket = "db_%d_%d_%d".formatted(id * 100 + 20, id * 100 + 10, id);
            archive.frozen("web/" + bucket, id + 1);
            if (id % 2 == 0) {
                archive.pack("web/" + bucket, "", "web/" + bucket + ".tar");
            }
        }

        assertThat(archive.buckets())
                .extracting(bucket ->
                        bucket.id() + " " + BucketFetchTest.whole(bucket).get(0))
                .isEqualTo(IntStream.range(0, 120)
                        .mapToObj(id -> id + " " + (id + 1) + "-0")
                        .toList());
    }

    @Test
    void namesTheSameExampleWhicheverBucketIsFoundFirst() throws IOException {
        for (int id = 10; id < 70; id++) {
            archive.frozen("web/db_20_10_" + id, id);
        }

        assertThatThrownBy(() -> archive.list(Selection.ALL.withLayout("nowhere/{index}")))
                .hasMessageEndingWith("web/db_20_10_10");
    }

    @Test
    void stopsWhenCancelled() throws IOException {
        archive.frozen("web/db_20_10_1", 1);

        assertThatThrownBy(() -> archive.at("").identify(Selection.ALL, KnownCopies.NONE, () -> true))
                .isInstanceOf(CancellationException.class);
    }

    @Test
    void keepsAnyPathAndIndexThroughTextAndInFileNames() throws IOException {
        archive.frozen("a \"b\",\n${c}%20/db_20_10_1_" + GUID, 1);
        archive.frozen("a__b_____c__20/db_20_10_1_" + GUID, 2);

        List<Bucket> buckets = archive.buckets();

        assertThat(buckets).map(Bucket::toText).map(Bucket::parse).hasSize(2).isEqualTo(buckets);
        assertThat(buckets)
                .extracting(Bucket::filename)
                .doesNotHaveDuplicates()
                .allMatch(name -> name.matches("bucket-[\\w.~-]+"));
    }

    @Test
    void foldsTheRealHotBucketIntoItsWarmSelf() throws IOException {
        Listing listing = new ArchiveWriter(RealBuckets.archive()).list(Selection.ALL.withHot(true));

        assertThat(listing.buckets()).hasSize(13).extracting(Bucket::bkt).doesNotHaveDuplicates();
        assertThat(listing.indexes())
                .containsExactly("_audit", "_internal", "_introspection", "_metrics", "main", "summary_indexers");
        assertThat(listing.buckets())
                .filteredOn(bucket -> bucket.copies().size() > 1)
                .flatMap(Bucket::copies)
                .map(copy -> StoragePaths.name(copy.path()))
                .containsExactly("db_1335260284_1335247866_2", "hot_v1_2");
    }
}
