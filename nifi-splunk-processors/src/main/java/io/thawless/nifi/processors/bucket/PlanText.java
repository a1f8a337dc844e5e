package io.thawless.nifi.processors.bucket;

import static io.thawless.text.Figures.bytes;
import static io.thawless.text.Figures.count;

import io.thawless.archive.Listing;
import io.thawless.archive.Skipped;
import io.thawless.job.Destination;
import io.thawless.job.Job;
import io.thawless.job.JobPlan;
import io.thawless.job.JobRun;
import io.thawless.job.Task;
import io.thawless.job.WorkDone;
import io.thawless.journal.TimeRange;
import io.thawless.nifi.processors.report.ListingNote;
import io.thawless.search.Search;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** A job and its plan, in words. */
final class PlanText {
    static final String SHARED_FOLDER =
            "The output folder also holds the results of other jobs. Their reports are in _report/jobs.";

    private PlanText() {}

    static String title(Job job) {
        if (job.destination() instanceof Destination.Inventory) {
            return "Inventory";
        }
        return job.destination() instanceof Destination.Splunk ? "Replay" : "Export";
    }

    /** What the job is, as labels with their values. */
    static Map<String, String> describe(Job job) {
        Map<String, String> facts = new LinkedHashMap<>();
        facts.put("Archive", job.archive());
        facts.put(
                "Search",
                job.search().withoutTime().equals(Search.ALL)
                        ? "every event"
                        : job.search().withoutTime().toString());
        facts.put("Time", job.search().time().toString());
        facts.put("Deleted events", job.includesDeleted() ? "included" : "left out");
        if (!(job.destination() instanceof Destination.Inventory)) {
            facts.put("Destination", job.destination().describe());
        }
        return facts;
    }

    /** What the runner says before it begins. */
    static List<String> opening(JobRun run, JobPlan plan) {
        List<String> lines = new ArrayList<>();
        if (!plan.tasks().isEmpty() && (plan.done() > 0 || !run.isNew())) {
            lines.add(WorkDone.resuming(plan.done(), plan.tasks().size(), "bucket"));
        }
        if (run.job().search().hasRelativeTimes()) {
            lines.add("The search's times are fixed for this run: "
                    + run.job().search().time());
        }
        return lines;
    }

    static List<String> details(Job job, JobPlan plan) {
        if (plan.wasFinished()) {
            return List.of("Plan: nothing, as an earlier run has done " + count(plan.done(), "bucket"));
        }
        if (plan.tasks().isEmpty()) {
            return List.of();
        }
        return Stream.concat(
                        Stream.of("Plan: " + amount(plan.tasks())),
                        parts(job, plan).map("  "::concat))
                .toList();
    }

    private static Stream<String> parts(Job job, JobPlan plan) {
        Stream<String> indexes = plan.tasks().stream()
                .collect(Collectors.groupingBy(task -> task.bucket().index(), TreeMap::new, Collectors.toList()))
                .entrySet()
                .stream()
                .map(index ->
                        "Index " + route(job, index.getKey(), index.getValue()) + ": " + amount(index.getValue()));
        return Stream.of(
                        Stream.of(
                                "Archive: " + job.archive(),
                                "Time: " + job.search().time()),
                        indexes,
                        oldestEvent(job, plan.tasks()).stream(),
                        leftOut(plan).stream(),
                        partlyLeftOut(plan).stream(),
                        mayRepeat(plan).stream())
                .flatMap(lines -> lines);
    }

    private static String route(Job job, String index, List<Task> tasks) {
        if (!(job.destination() instanceof Destination.Splunk splunk)) {
            return index;
        }
        boolean isMetrics = tasks.stream().anyMatch(task -> task.bucket().metrics());
        return index + " -> " + splunk.routing().target(index) + (isMetrics ? ", which must be a metrics index" : "");
    }

    private static String amount(List<Task> tasks) {
        return count(tasks.size(), "bucket") + ", "
                + bytes(tasks.stream().mapToLong(task -> task.bucket().size()).sum()) + " stored";
    }

    /** The target indexes must keep events of that age. */
    private static Optional<String> oldestEvent(Job job, List<Task> tasks) {
        long[] seconds = tasks.stream()
                .flatMapToLong(task -> task.bucket().oldestSecond().stream())
                .toArray();
        long from = Math.floorDiv(job.search().time().earliest(), TimeRange.MICROS_PER_SECOND);
        return LongStream.of(seconds).boxed().min(Long::compare).map(second -> {
            Instant oldest = Instant.ofEpochSecond(Math.max(second, from));
            long days = Math.ceilDiv(
                    Duration.between(oldest, Instant.now()).toSeconds(),
                    Duration.ofDays(1).toSeconds());
            int undated = tasks.size() - seconds.length;
            return "Oldest event: up to %s old (%s)".formatted(count(days, "day"), oldest)
                    + (undated == 0 ? "" : ", not counting " + count(undated, "bucket") + " with no time in the name");
        });
    }

    /** The buckets that are not read at all, because another job has sent them. */
    static Optional<String> leftOut(JobPlan plan) {
        long whole =
                plan.sentBefore().values().stream().mapToLong(Long::longValue).sum();
        String indexes = String.join(", ", plan.sentBefore().keySet());
        return Optional.of(ListingNote.LEFT_OUT + count(whole, "bucket") + " of " + indexes)
                .filter(line -> whole > 0);
    }

    private static Optional<String> partlyLeftOut(JobPlan plan) {
        return Optional.of(plan.tasks().stream()
                        .filter(task -> !task.earlier().isEmpty())
                        .count())
                .filter(buckets -> buckets > 0)
                .map(buckets -> ListingNote.LEFT_OUT + "some events of " + count(buckets, "bucket"));
    }

    static Optional<String> mayRepeat(JobPlan plan) {
        return Optional.of(plan.tasks().stream().filter(Task::mayRepeat).count())
                .filter(buckets -> buckets > 0)
                .map(buckets ->
                        "Events may repeat: the destination may already have some from " + count(buckets, "bucket"));
    }

    /** How many copies were skipped for each reason. Files that are no buckets do not count. */
    static Map<String, Long> skipped(Listing listing) {
        return listing.skipped().stream()
                .filter(item -> item.reason() != Skipped.Reason.NOT_A_JOURNAL)
                .collect(Collectors.groupingBy(
                        item -> item.reason().description(), TreeMap::new, Collectors.counting()));
    }
}
