package io.thawless.job;

import io.thawless.archive.Bucket;
import io.thawless.archive.Listing;
import io.thawless.journal.TimeRange;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a run has to do with the buckets that a listing found, given what has been done before. */
public final class JobPlan {
    private final JobRun run;
    private final History history;
    private final Set<String> destinationNames;
    private final Map<String, Scope> scopesByIndex = new HashMap<>();
    private final Map<Scope, String> scopeTexts = new HashMap<>();
    private final Map<String, Optional<Scope>> parsedScopes = new HashMap<>();
    private final List<Task> tasks = new ArrayList<>();
    private final SortedMap<String, Long> sentBefore = new TreeMap<>();
    private final List<HandoutName> leftToEarlierJobs = new ArrayList<>();
    private long done;

    /**
     * Changes nothing in the history. It is for the caller to add each task's handout.
     *
     * @throws IllegalArgumentException with a message for the user, if events would not go where they are meant to
     */
    public JobPlan(JobRun run, Listing listing, History history) {
        this.run = run;
        this.history = history;
        Destination destination = run.job().destination();
        destinationNames = history.namesOf(destination);
        if (destination instanceof Destination.Splunk splunk) {
            check(splunk.routing(), listing);
        }
        listing.buckets()
                .forEach(destination.keepsWhatItGets() ? this::planWhatIsMissing : bucket -> planAnew(bucket, listing));
    }

    private static void check(IndexRouting routing, Listing listing) {
        Map<Boolean, Set<String>> byIsMetrics = listing.buckets().stream()
                .filter(bucket -> bucket.identity().start().isKnown())
                .collect(Collectors.partitioningBy(
                        Bucket::metrics, Collectors.mapping(Bucket::index, Collectors.toSet())));
        try {
            routing.checkOldNames(listing.indexes());
            routing.checkTargets(byIsMetrics.getOrDefault(false, Set.of()), byIsMetrics.getOrDefault(true, Set.of()));
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("index.map does not fit the chosen buckets: " + e.getMessage(), e);
        }
    }

    private void planAnew(Bucket bucket, Listing listing) {
        String scope = history.scopeOf(run);
        if (history.handoutsOf(bucket).stream()
                .anyMatch(earlier -> earlier.scope().equals(scope) && earlier.hadAllOf(bucket))) {
            done++;
        } else {
            Bucket named = bucket.hot()
                    ? bucket
                    : history.originWhileHot(bucket, run)
                            .map(bucket::withOrigin)
                            .orElse(bucket);
            boolean mayRepeat = history.mayHaveHadAnotherName(bucket, listing, run);
            tasks.add(new Task(named, Handout.of(bucket.copies(), scope), List.of(), mayRepeat));
        }
    }

    private void planWhatIsMissing(Bucket bucket) {
        Scope wanted = scopesByIndex.computeIfAbsent(bucket.index(), index -> Scope.of(run.job(), run.id(), index));
        TimeRange needed = wanted.time().intersection(bucket.timeRange());
        List<Handout> earlier = new ArrayList<>(0);
        List<TimeRange> had = new ArrayList<>(0);
        boolean isOwn = false;
        boolean mayRepeat = false;
        for (Handout handout : history.handoutsLike(bucket)) {
            Scope then = scopeIfItOverlaps(handout, wanted, needed);
            if (then == null) {
                continue;
            }
            if (!then.covers(wanted) || !handout.isOf(bucket)) {
                mayRepeat = true;
                continue;
            }
            earlier.add(handout);
            if (!then.job().equals(wanted.job()) && !isCovered(needed, had)) {
                leftToEarlierJobs.add(HandoutName.of(then.job(), handout));
            }
            if (handout.hadAllOf(bucket) && !mayHaveLeftSome(handout, then, wanted)) {
                had.add(then.time());
                isOwn |= then.job().equals(wanted.job());
            }
        }
        if (!isCovered(needed, had)) {
            if (history.underWayLike(bucket).stream()
                    .anyMatch(other -> scopeIfItOverlaps(other, wanted, needed) != null)) {
                throw new IllegalArgumentException(
                        "Another run is already running that sends some of the same buckets to "
                                + run.job().destination().describe()
                                + ". Wait until it has ended, so that nothing goes twice");
            }
            String scope = scopeTexts.computeIfAbsent(wanted, Scope::toText);
            tasks.add(new Task(bucket, Handout.of(bucket.copies(), scope), earlier, mayRepeat));
        } else if (isOwn) {
            done++;
        } else {
            sentBefore.merge(bucket.index(), 1L, Long::sum);
        }
    }

    private static boolean isCovered(TimeRange needed, List<TimeRange> had) {
        return !had.isEmpty() && needed.isCoveredBy(had);
    }

    private Optional<Scope> scopeOf(Handout handout) {
        return parsedScopes.computeIfAbsent(handout.scope(), Scope::parse);
    }

    private @Nullable Scope scopeIfItOverlaps(Handout handout, Scope wanted, TimeRange needed) {
        return scopeOf(handout)
                .filter(then -> wentToTheSamePlace(then, wanted)
                        && !then.time().intersection(needed).isEmpty())
                .orElse(null);
    }

    private boolean wentToTheSamePlace(Scope then, Scope wanted) {
        return destinationNames.contains(then.destination())
                && (wanted.again().isEmpty() || wanted.again().equals(then.again()))
                && then.hasTheTargetOf(wanted, run.job().destination());
    }

    /** True if the bucket was salvaged then, or if its outcome is unknown and salvage has since been turned on. */
    private static boolean mayHaveLeftSome(Handout handout, Scope then, Scope wanted) {
        return handout.reach().map(Handout.Reach::salvaged).orElse(wanted.salvages() && !then.salvages());
    }

    public List<Task> tasks() {
        return tasks;
    }

    /** The handouts that a task goes on from or takes the place of. Ask before its own is added to the history. */
    public List<HandoutName> followedBy(Task task) {
        Stream<HandoutName> names = run.job().destination().keepsWhatItGets()
                ? task.earlier().stream()
                        .map(earlier ->
                                HandoutName.of(scopeOf(earlier).orElseThrow().job(), earlier))
                : history.handoutsOf(task.bucket()).stream()
                        .filter(earlier -> earlier.scope().equals(task.handout().scope()))
                        .map(earlier -> HandoutName.of(earlier.scope(), earlier));
        return names.distinct().toList();
    }

    /** The handouts of other jobs whose events this one wants too, and leaves out. */
    public List<HandoutName> leftToEarlierJobs() {
        return leftToEarlierJobs;
    }

    /** How many buckets this very job has done already. */
    public long done() {
        return done;
    }

    /** Whether earlier runs of this very job have left nothing to do. */
    public boolean wasFinished() {
        return tasks.isEmpty() && done > 0;
    }

    /** By index, how many buckets have nothing that the destination lacks, because another job sent it. */
    public SortedMap<String, Long> sentBefore() {
        return sentBefore;
    }
}
