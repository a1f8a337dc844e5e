package io.thawless.nifi.processors.bucket;

import io.thawless.archive.Archive;
import io.thawless.archive.Bucket;
import io.thawless.archive.Listing;
import io.thawless.archive.Unreadable;
import io.thawless.job.Destination;
import io.thawless.job.HandoutName;
import io.thawless.job.History;
import io.thawless.job.Job;
import io.thawless.job.JobPlan;
import io.thawless.job.JobRun;
import io.thawless.job.Task;
import io.thawless.journal.CommaList;
import io.thawless.nifi.ReportAttributes;
import io.thawless.nifi.RunnerProtocol;
import io.thawless.nifi.SplunkAttributes;
import io.thawless.nifi.processors.hadoop.HadoopConnection;
import io.thawless.nifi.processors.hadoop.Location;
import io.thawless.nifi.processors.hadoop.StorageFailure;
import io.thawless.nifi.processors.listing.ListedRun;
import io.thawless.nifi.processors.output.OutputPlan;
import io.thawless.nifi.processors.report.Failure;
import io.thawless.nifi.processors.report.ListingNote;
import io.thawless.nifi.processors.report.TablePart;
import io.thawless.search.Search;
import io.thawless.search.Searcher;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.apache.nifi.processor.ProcessSession;

/** One search of the archive, whose buckets are then handed out a batch at a time. */
final class ListingPass {
    /** The runner takes every batch at once, so it needs no pacing. Small ones are gone before the heap has to keep them. */
    private static final int RUNNERS_BATCH = 1000;

    private final ListSettings settings;
    private final History history;
    private final JobRun run;
    private final Listing listing;
    private final JobPlan plan;
    private final String reportDirectory;
    private final Optional<OutputPlan> folder;
    private final ListedRun listed;

    ListingPass(ListSettings settings, HadoopConnection connection, History history, BooleanSupplier cancelled)
            throws IOException {
        this.settings = settings;
        this.history = history;
        Location location = connection.locate(settings.archivePath());
        Archive archive = ArchiveLocation.archiveAt(location);
        Optional<String> directory = settings.outputDirectory();
        String output =
                directory.isEmpty() ? "" : connection.locate(directory.get()).toString();
        reportDirectory = settings.reportDirectory(output);
        long listedAt = System.currentTimeMillis();
        run = history.run(
                now -> settings.job(archive.paths().getFirst(), output, now),
                settings.details(output),
                Instant.ofEpochMilli(listedAt));
        listing = connection.call(location, () -> archive.identify(settings.selection(run.job()), history, cancelled));
        listing.requireMatches(settings.indexes());
        listing.requireBuckets(settings.archivePath());
        history.learnFrom(listing, run);
        listed = new ListedRun(history, run, listedAt);
        plan = new JobPlan(run, listing, history);
        folder = run.job().destination() instanceof Destination.Folder
                ? Optional.of(new OutputPlan(
                        connection,
                        connection.locate(directory.orElseThrow()),
                        run,
                        listing,
                        settings.releasedSuffix()))
                : Optional.empty();
    }

    Listing listing() {
        return listing;
    }

    JobRun run() {
        return run;
    }

    History history() {
        return history;
    }

    boolean hasTasks() {
        return listed.handedOut() < plan.tasks().size();
    }

    /** What the user should know of the plan before it is too late, if anything. */
    Optional<String> warning() {
        return PlanText.mayRepeat(plan);
    }

    /** Makes a FlowFile of each bucket of the next batch, and notes it in the history. */
    void handOut(ProcessSession session) {
        String runId = run.id();
        Optional<String> released =
                ListedRun.isForTheRunner() && settings.hasJob() ? settings.releasedSelection() : Optional.empty();
        int batch = ListedRun.isForTheRunner() ? RUNNERS_BATCH : settings.bucketsPerRun();
        int end = listed.handedOut() + Math.min(batch, plan.tasks().size() - listed.handedOut());
        ListingNews.count(session, "Buckets Found", end - listed.handedOut());
        for (Task task : plan.tasks().subList(listed.handedOut(), end)) {
            Map<String, String> attributes = BucketAttributes.of(task.bucket());
            attributes.putAll(listed.nextTask(task.bucket().copies().getFirst().toString()));
            if (settings.hasJob()) {
                attributes.put(BucketAttributes.TASK, task.toText());
                attributes.put(ReportAttributes.FOLLOWS, CommaList.format(texts(plan.followedBy(task))));
                folder.ifPresent(own -> attributes.putAll(own.attributesOf(task.bucket())));
                released.ifPresent(text -> attributes.put(SplunkAttributes.RELEASED_SELECTION, text));
            }
            if (ListedRun.isForTheRunner()) {
                attributes.put(RunnerProtocol.DONE, task.handout().toLine());
                attributes.put(
                        RunnerProtocol.IDENTITY, (settings.hasJob() ? runId + " " : "") + identityOf(task.bucket()));
            } else {
                history.add(task.handout());
            }
            session.transfer(session.putAllAttributes(session.create(), attributes), ListSplunkBuckets.SUCCESS);
            ListingNews.count(session, "Replicas Folded", task.bucket().copies().size() - 1);
        }
    }

    /** The {@code _bkt}, with the size if the bucket is hot. Checkpoints of format 1 are stored under it: keep it so. */
    private static String identityOf(Bucket bucket) {
        return bucket.bkt() + (bucket.hot() ? "\n" + bucket.size() : "");
    }

    boolean isReported() {
        return listed.isReported();
    }

    /**
     * Tells the report how many buckets have been handed out so far.
     *
     * @param source the processor's identifier
     * @param isFirst whether to tell it what the listing found, too
     */
    void sendPlan(ProcessSession session, String source, boolean isFirst) {
        listed.sendPlan(
                session,
                source,
                hasTasks(),
                isFirst ? facts() : null,
                () -> Map.of(
                        RunnerProtocol.SAY, String.join("\n", PlanText.opening(run, plan)),
                        RunnerProtocol.DETAILS, String.join("\n", PlanText.details(run.job(), plan))));
    }

    private ListingNote.Facts facts() {
        CopyReport rows = new CopyReport();
        listing.skipped().forEach(rows::skipped);
        List<Failure> failures = new ArrayList<>();
        for (Unreadable item : listing.unreadable()) {
            String reason = StorageFailure.of(item.cause()).reason();
            failures.add(new Failure(item.path(), reason));
            rows.unreadable(item, reason);
        }
        Job job = run.job();
        return new ListingNote.Facts(
                settings.hasJob() ? PlanText.title(job) : "",
                "bucket",
                PlanText.describe(job),
                reportDirectory,
                !(job.destination() instanceof Destination.Inventory) && settings.hasJob()
                        ? listed.nameOfReportCopy()
                        : "",
                !job.search().equals(Search.ALL) && !plan.wasFinished(),
                listing.pruned(),
                PlanText.skipped(listing),
                PlanText.leftOut(plan).stream().toList(),
                run.isNew() || ListedRun.isForTheRunner() ? texts(plan.leftToEarlierJobs()) : List.of(),
                folder.filter(OutputPlan::holdsOtherResults).isPresent() ? List.of(PlanText.SHARED_FOLDER) : List.of(),
                failures,
                new Searcher(job.search()).findingsOfIndexes(listing.indexes()).toText(),
                settings.hasJob() ? tables(rows) : List.of());
    }

    private List<TablePart> tables(CopyReport rows) {
        TablePart buckets = TablePart.of(TablePart.BUCKETS, rows.table.toString());
        return run.job().destination() instanceof Destination.Splunk
                ? List.of(buckets, TablePart.of(TablePart.RECEIPT, String.join(",", TablePart.RECEIPT_COLUMNS) + "\n"))
                : List.of(buckets);
    }

    private static List<String> texts(List<HandoutName> names) {
        return names.stream().map(HandoutName::toText).toList();
    }
}
