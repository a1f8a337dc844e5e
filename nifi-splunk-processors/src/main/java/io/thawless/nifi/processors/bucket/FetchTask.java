package io.thawless.nifi.processors.bucket;

import io.thawless.archive.Bucket;
import io.thawless.archive.BucketFetch;
import io.thawless.archive.BucketFetch.Fetched;
import io.thawless.bucket.BucketCopy;
import io.thawless.bucket.BucketReport;
import io.thawless.bucket.EventCounts;
import io.thawless.bucket.WholeJournal;
import io.thawless.job.Job;
import io.thawless.job.Portion;
import io.thawless.job.Portions;
import io.thawless.job.Task;
import io.thawless.journal.EventFilter;
import io.thawless.journal.JournalFormatException;
import io.thawless.journal.JournalLimits;
import io.thawless.journal.ReadOptions;
import io.thawless.nifi.ReportAttributes;
import io.thawless.nifi.RunnerProtocol;
import io.thawless.nifi.SplunkAttributes;
import io.thawless.nifi.processors.content.SpreadsheetCsv;
import io.thawless.nifi.processors.hadoop.HadoopConnection;
import io.thawless.nifi.processors.hadoop.Location;
import io.thawless.nifi.processors.hadoop.StorageFailure;
import io.thawless.nifi.processors.report.TablePart;
import io.thawless.search.BucketSearch;
import io.thawless.search.Searcher;
import io.thawless.storage.Storage;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.FileSystemException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.nifi.flowfile.FlowFile;
import org.apache.nifi.flowfile.attributes.CoreAttributes;
import org.apache.nifi.logging.ComponentLog;
import org.apache.nifi.processor.ProcessSession;
import org.apache.nifi.processor.Relationship;
import org.jspecify.annotations.Nullable;

/** Takes one FlowFile through FetchSplunkBucket. */
final class FetchTask {
    /**
     * How to read a bucket: as the FlowFile's job says, or else as the processor's properties do.
     *
     * @param job null if the FlowFile has none
     */
    record Settings(
            FetchOutput output,
            Searcher searcher,
            JournalLimits limits,
            boolean includesDeleted,
            boolean salvages,
            @Nullable Job job) {}

    /** What an earlier attempt left on a FlowFile that comes round again. */
    private static final Pattern VERDICTS = Pattern.compile(
            "splunk\\.(failure\\.reason|bucket\\.damage|events\\.(oldest|newest)|hec\\..*)|hdfs\\..*|record\\.count|mime\\.type|report\\.(table\\..*|note|findings)");

    private final Settings settings;
    private final ProcessSession session;
    private final ComponentLog logger;
    private final Bucket bucket;
    private final Optional<Task> task;
    private final BucketSearch search;
    private final Map<BucketCopy, CopyReport.Failure> failures = new LinkedHashMap<>();
    private FlowFile flowFile;
    private Portion portion = Portion.ALL;
    private EventCounts counts = new EventCounts(UnaryOperator.identity());
    private HostCounts hosts = new HostCounts();
    private boolean outage;

    /** Throws {@link IllegalArgumentException} for a FlowFile that is not from ListSplunkBuckets. */
    FetchTask(Settings settings, ProcessSession session, FlowFile flowFile, ComponentLog logger) {
        this.settings = settings;
        this.session = session;
        this.logger = logger;
        try {
            bucket = Bucket.parse(flowFile.getAttributes().getOrDefault(SplunkAttributes.COPIES, ""));
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(
                    "The FlowFile is not from ListSplunkBuckets: it lacks a valid " + SplunkAttributes.COPIES, e);
        }
        task = Optional.ofNullable(flowFile.getAttribute(BucketAttributes.TASK)).map(text -> Task.parse(bucket, text));
        search = settings.searcher().in(bucket.index());
        this.flowFile = session.removeAllAttributes(flowFile, VERDICTS);
    }

    void run(HadoopConnection connection) {
        Optional<Fetched> fetched = Optional.empty();
        try {
            Location location = ArchiveLocation.of(bucket, connection);
            fetched = connection.call(
                    location, () -> fetch(ArchiveLocation.archiveAt(location).storage()));
        } catch (IOException | IllegalArgumentException e) {
            noteFailure(bucket.copies().getFirst(), e);
        }
        if (task.isPresent()) {
            flowFile = session.putAttribute(
                    flowFile, ReportAttributes.ATTEMPT, UUID.randomUUID().toString());
        }
        fetched.ifPresentOrElse(this::succeed, this::fail);
    }

    private Optional<Fetched> fetch(Storage storage) throws IOException {
        if (task.isPresent()) {
            portion = new Portions(storage, task.get(), settings.limits()).find();
        }
        BucketFetch fetch = open(storage);
        if (mustNotExceedItsListing() && fetch.hasGrown()) {
            portion = portion.upTo(endWhenListed());
            fetch = open(storage);
        }
        if (!settings.includesDeleted()) {
            fetch.leaveOutDeletedEvents();
        }
        Optional<Fetched> fetched = fetch.whole(this::receive);
        fetch.failures().forEach(this::noteFailure);
        // After an outage, a whole copy may yet turn up.
        if (fetched.isEmpty() && settings.salvages() && !outage) {
            fetched = fetch.salvage(this::receive);
            fetched.ifPresent(salvaged -> failures.remove(salvaged.copy()));
        }
        return fetched;
    }

    private BucketFetch open(Storage storage) throws IOException {
        EventFilter filter =
                settings.output() == FetchOutput.JOURNAL ? search.filter() : portion.narrow(search.filter());
        return new BucketFetch(storage, bucket, new ReadOptions(filter, settings.limits()));
    }

    /** The next listing gives a bucket that has grown again, and on the canvas it cannot hear how far this one was read. */
    private boolean mustNotExceedItsListing() {
        return settings.job() == null
                ? !bucket.hot()
                : destinationKeepsWhatItGets() && flowFile.getAttribute(RunnerProtocol.DONE) == null;
    }

    private boolean destinationKeepsWhatItGets() {
        Job job = settings.job();
        return job != null && job.destination().keepsWhatItGets();
    }

    private long endWhenListed() throws FileSystemException {
        if (settings.job() == null || bucket.identity().openSliceEnd() <= 0 || bucket.metrics()) {
            throw new FileSystemException(
                    bucket.copies().getFirst().toString(),
                    null,
                    "it has grown since it was listed, so the next listing gives it again");
        }
        return bucket.identity().openSliceEnd();
    }

    private BucketReport receive(BucketFetch.Pass pass) throws IOException {
        if (settings.output() == FetchOutput.JOURNAL) {
            try (OutputStream content = session.write(flowFile)) {
                return pass.run(content, WholeJournal.Observer.NONE);
            }
        }
        counts = new EventCounts(settings.searcher().search().definitions()::rename);
        hosts = new HostCounts();
        return pass.run(WholeJournal.NOWHERE, event -> {
            counts.observe(event);
            hosts.observe(event);
        });
    }

    private void noteFailure(BucketCopy copy, Exception cause) {
        if (cause instanceof JournalFormatException damage) {
            String status = damage.fault() == JournalFormatException.Fault.METRICS_STUB ? "emptied" : "damaged";
            failures.put(copy, new CopyReport.Failure(status, String.valueOf(cause.getMessage())));
        } else {
            StorageFailure failure = StorageFailure.of(cause);
            String reason = failure.reason().contains(copy.path()) ? failure.reason() : copy + ": " + failure.reason();
            failures.put(copy, new CopyReport.Failure("unreadable", reason));
            outage |= failure.temporary();
        }
    }

    private void succeed(Fetched fetched) {
        BucketReport report = fetched.report();
        failures.values()
                .forEach(failure ->
                        logger.warn("{} was read from {}, because {}", bucket.bkt(), fetched.copy(), failure.reason()));
        report.damage().ifPresent(damage -> logger.warn("{}: {}", bucket.bkt(), damage));
        if (report.deletedEvents() > 0) {
            session.adjustCounter("Deleted Events Left Out", report.deletedEvents(), false);
        }
        if (!report.verified()) {
            session.adjustCounter(report.damage().isPresent() ? "Buckets Salvaged" : "Buckets Unverified", 1, false);
        }
        flowFile = session.putAllAttributes(flowFile, BucketAttributes.of(fetched));
        task.ifPresent(own -> flowFile = session.putAllAttributes(flowFile, forTheJob(own, fetched)));
        report(new CopyReport().fetched(bucket, fetched, failures));
        if (settings.output() != FetchOutput.JOURNAL) {
            writeCounts();
        }
        session.getProvenanceReporter().fetch(flowFile, ArchiveLocation.uriOf(fetched.copy()));
        session.transfer(flowFile, FetchSplunkBucket.SUCCESS);
    }

    private Map<String, String> forTheJob(Task own, Fetched fetched) {
        Map<String, String> attributes = new HashMap<>();
        attributes.put(SplunkAttributes.PORTION, portion.toText());
        attributes.put(ReportAttributes.FINDINGS, search.findings().toText());
        // What may be sent again adds to an earlier task, and does not take its place as a file does.
        String addsTo =
                portion.mayRepeat() && destinationKeepsWhatItGets() ? flowFile.getAttribute(ReportAttributes.TASK) : "";
        attributes.put(
                ReportAttributes.PART,
                portion.had().isEmpty() ? addsTo : ReportAttributes.REST + portion.toText() + addsTo);
        if (flowFile.getAttribute(RunnerProtocol.DONE) != null) {
            attributes.put(RunnerProtocol.DONE, own.handout().reaching(fetched).toLine());
        }
        return attributes;
    }

    private void writeCounts() {
        SpreadsheetCsv days = new SpreadsheetCsv("index", "sourcetype", "day", "events", "raw_bytes");
        String index = flowFile.getAttributes().getOrDefault(SplunkAttributes.INDEX, bucket.index());
        counts.rows().forEach(row -> days.row(index, row.sourcetype(), row.day(), row.events(), row.rawBytes()));
        if (settings.output() == FetchOutput.INVENTORY) {
            flowFile = days.writeTo(session, flowFile);
        } else {
            List<String> sums = List.of("events", "raw_bytes");
            List<TablePart> tables = List.of(
                    new TablePart(
                            TablePart.INVENTORY,
                            days.toString(),
                            List.of("index", "sourcetype", "day"),
                            List.of(),
                            sums),
                    new TablePart(
                            TablePart.HOSTS, hosts.table(index).toString(), List.of("index", "host"), List.of(), sums));
            flowFile = session.write(flowFile, out -> TablePart.write(tables, out));
            flowFile = session.putAttribute(flowFile, CoreAttributes.MIME_TYPE.key(), ReportAttributes.TABLES_TYPE);
        }
        flowFile = session.putAttribute(flowFile, SplunkAttributes.RECORD_COUNT, Long.toString(counts.events()));
    }

    private void fail() {
        flowFile = session.write(flowFile, nothing -> {});
        if (!outage) {
            report(new CopyReport().failed(bucket, failures));
        }
        String reason =
                failures.values().stream().map(CopyReport.Failure::reason).collect(Collectors.joining("; "));
        route(flowFile, outage ? FetchSplunkBucket.RETRY : FetchSplunkBucket.FAILURE, reason, session, logger);
    }

    /** The penalty keeps a FlowFile that is sent straight back from taking all of the processor's time. */
    static void route(FlowFile flowFile, Relationship to, String reason, ProcessSession session, ComponentLog logger) {
        logger.error("Cannot fetch {}: {}", flowFile.getAttribute(CoreAttributes.FILENAME.key()), reason);
        session.transfer(session.penalize(session.putAttribute(flowFile, SplunkAttributes.FAILURE_REASON, reason)), to);
    }

    private void report(CopyReport report) {
        if (settings.output() == FetchOutput.INVENTORY) {
            session.transfer(report.table.writeTo(session, session.create(flowFile)), FetchSplunkBucket.COPIES);
        }
        if (task.isPresent()) {
            flowFile =
                    session.putAttribute(flowFile, ReportAttributes.TABLE + TablePart.BUCKETS, report.table.toString());
        }
    }
}
