package io.thawless.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import com.github.luben.zstd.ZstdOutputStreamNoFinalizer;
import io.thawless.archive.Bucket;
import io.thawless.archive.KnownCopies;
import io.thawless.archive.Listing;
import io.thawless.bucket.BucketCopy;
import io.thawless.bucket.BucketIdentity;
import io.thawless.journal.CommaList;
import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What has been done already: the runs that were begun, and each bucket that was handed out, by what Splunk wrote in it.
 * So a bucket is known again under any path or index.
 *
 * <p>Stored, it is a line for each of those, and takes about 40 bytes a copy once it is compressed.
 */
public final class History implements KnownCopies {
    private static final String FORMAT = "format 2";
    /** Goes before a handout's line, for one that another run is at work on. */
    public static final String UNDER_WAY = "under way\t";

    /** Begins a line of the lister of files, which is kept for it as it is. */
    public static final String FILE = "file\t";

    private static final String ONE_DESTINATION = "one destination\t";

    /** Goes before a job's key, in the scope of a handout that only keeps the name of a hot bucket's files. */
    private static final String NAMED_FOR = "named for ";

    private final Map<String, JobRun.Start> starts = new LinkedHashMap<>();

    /** The names of each destination that has had several, in the order in which they came up. */
    private final List<Set<String>> aliases = new ArrayList<>();

    private final List<ReleasedRun> releasedRuns = new ArrayList<>();
    private ReleasedMarks releasedMarks = new ReleasedMarks();
    private Handouts handouts = new Handouts();
    private final Handouts underWay = new Handouts();

    private List<String> fileLines = new ArrayList<>();
    private final List<String> fileLinesUnderWay = new ArrayList<>();

    /** Reads what {@link #toBytes} wrote. */
    public static History fromBytes(byte[] bytes) throws IOException {
        try (BufferedReader lines = new BufferedReader(
                new InputStreamReader(new ZstdInputStreamNoFinalizer(new ByteArrayInputStream(bytes)), UTF_8))) {
            String format = lines.readLine();
            if (!FORMAT.equals(format)) {
                throw new IOException("The listing's state has " + format + ", and this version reads " + FORMAT);
            }
            return fromLines(lines.lines());
        }
    }

    /** Reads lines from {@link #lineThatBegins}, {@link #lineThatNames} and {@link Handout#toLine}. */
    public static History fromLines(Stream<String> lines) {
        History history = new History();
        lines.filter(line -> !line.isEmpty()).forEach(history::addLine);
        return history;
    }

    /** Goes on from the listing state of format 1, which was stored under the settings of an unstated destination. */
    public static History fromFormat1(byte[] bytes, String settings) throws IOException {
        History history = new History();
        history.releasedMarks = ReleasedMarks.read(bytes, settings);
        return history;
    }

    private void addLine(String line) {
        Optional<JobRun.Start> start = JobRun.Start.parse(line);
        Optional<ReleasedRun> released = ReleasedRun.parse(line);
        if (start.isPresent()) {
            starts.put(start.get().key(), start.get());
        } else if (released.isPresent()) {
            releasedRuns.add(released.get());
        } else if (line.startsWith(ONE_DESTINATION)) {
            join(CommaList.parse(line.substring(ONE_DESTINATION.length())));
        } else if (line.startsWith(FILE)) {
            fileLines.add(line);
        } else if (line.startsWith(UNDER_WAY + FILE)) {
            fileLinesUnderWay.add(line.substring(UNDER_WAY.length()));
        } else if (line.startsWith(UNDER_WAY)) {
            underWay.add(Handout.parse(line.substring(UNDER_WAY.length())));
        } else if (!releasedMarks.addLine(line)) {
            handouts.add(Handout.parse(line));
        }
    }

    public byte[] toBytes() throws IOException {
        Stream<String> all = Stream.of(
                        starts.values().stream().map(JobRun.Start::toLine),
                        aliases.stream().map(History::lineOf),
                        releasedMarks.lines(),
                        fileLines.stream())
                .flatMap(lines -> lines);
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (Writer text = new BufferedWriter(
                new OutputStreamWriter(new ZstdOutputStreamNoFinalizer(bytes).setChecksum(true), UTF_8))) {
            text.write(FORMAT);
            for (String line : all.toList()) {
                text.append('\n').append(line);
            }
            for (Handout handout : handouts.all()) {
                text.append('\n').append(handout.toLine());
            }
        }
        return bytes.toByteArray();
    }

    /**
     * Goes on with the job's run if it has one, and otherwise begins one and forgets the others. What was sent is never
     * forgotten.
     *
     * @param jobAt the job, with its relative times counted from a moment
     * @param details settings that leave the job the same, but whose change must be seen to take effect
     */
    public JobRun run(Function<Instant, Job> jobAt, String details, Instant now) {
        Job typed = jobAt.apply(now);
        join(typed.destination().names());
        String key = typed.key(namesOf(typed.destination()).stream().findFirst().orElse(""));
        JobRun.Start start = starts.get(key);
        boolean isSameRound =
                start != null && (typed.again().isEmpty() || typed.again().equals(start.again()));
        if (start != null && isSameRound && start.details().equals(details)) {
            return new JobRun(jobAt.apply(start.begun()).withAgain(start.again()), key, start.begun(), false);
        }
        // A job that sends must stay the same job, or its times would move and its report would begin anew.
        JobRun run = start != null && isSameRound && typed.destination().keepsWhatItGets()
                ? new JobRun(jobAt.apply(start.begun()).withAgain(start.again()), key, start.begun(), true)
                : new JobRun(typed, key, now, true);
        starts.clear();
        starts.put(key, new JobRun.Start(key, run.begun(), run.job().again(), details));
        forgetAllBut(scopeOf(run));
        return run;
    }

    private void forgetAllBut(String scope) {
        Map<String, Boolean> isKept = new HashMap<>(Map.of("", true, scope, true));
        List<Handout> before = handouts.all();
        handouts = new Handouts();
        before.stream()
                .filter(handout -> isKept.computeIfAbsent(
                        handout.scope(),
                        text -> text.startsWith(NAMED_FOR) || Scope.parse(text).isPresent()))
                .forEach(handouts::add);
    }

    /** The scope of a run whose destination does not keep what it gets. */
    String scopeOf(JobRun run) {
        return run.job().destination() instanceof Destination.Unstated unstated ? unstated.settings() : run.id();
    }

    private static String scopeOfHotNames(JobRun run) {
        return NAMED_FOR + run.key();
    }

    /** For a caller that keeps the history itself: what lets it go on with the run. */
    public String lineThatBegins(JobRun run) {
        return Objects.requireNonNull(starts.get(run.key())).toLine();
    }

    /** For such a caller: the destination's names, or the empty text if it has had only one. */
    public String lineThatNames(Destination destination) {
        return namesOf(destination).size() > 1 ? lineOf(namesOf(destination)) : "";
    }

    private static String lineOf(Set<String> names) {
        return ONE_DESTINATION + CommaList.format(List.copyOf(names));
    }

    private void join(List<String> names) {
        if (names.size() > 1) {
            Set<String> all = new LinkedHashSet<>();
            aliases.stream()
                    .filter(known -> !Collections.disjoint(known, names))
                    .forEach(all::addAll);
            // The name that has been sent to stays the first, so that the job stays the same.
            Set<String> inUse = handouts.all().stream()
                    .map(Handout::scope)
                    .distinct()
                    .flatMap(scope -> Scope.parse(scope).stream())
                    .map(Scope::destination)
                    .collect(Collectors.toSet());
            names.stream().filter(inUse::contains).forEach(all::add);
            all.addAll(names);
            aliases.removeIf(all::containsAll);
            aliases.add(all);
        }
    }

    /** Every name that the destination has ever gone by. */
    public Set<String> namesOf(Destination destination) {
        return aliases.stream()
                .filter(known -> !Collections.disjoint(known, destination.names()))
                .findFirst()
                .orElseGet(() -> new LinkedHashSet<>(destination.names()));
    }

    /** Keeps what a listing has learned that is worth keeping, whether or not any bucket is handed out. */
    public void learnFrom(Listing listing, JobRun run) {
        String scope = scopeOf(run);
        releasedMarks.claim(listing, scope).forEach(handouts::add);
        releasedRuns.forEach(released -> released.claim(listing, run, scope).forEach(handouts::add));
        releasedRuns.clear();
        for (BucketCopy pack : listing.prunedPacks()) {
            if (!pack.identity().equals(identityOf(pack))) {
                handouts.add(Handout.of(List.of(pack), ""));
            }
        }
        if (run.job().destination() instanceof Destination.Folder) {
            for (Bucket bucket : listing.buckets()) {
                if (bucket.hot()
                        && bucket.identity().start().isKnown()
                        && originWhileHot(bucket, run).isEmpty()) {
                    handouts.add(Handout.of(bucket.copies(), scopeOfHotNames(run)));
                }
            }
        }
        for (Bucket bucket : handouts.all().isEmpty() ? List.<Bucket>of() : listing.buckets()) {
            List<BucketCopy> unknown = bucket.copies().stream()
                    .filter(copy -> copy.identity().name().hasTimes()
                            && copy.identity().start().isKnown())
                    .filter(copy -> identityOf(copy) == null)
                    .toList();
            // A copy that has moved or come late would otherwise be opened in every listing.
            if (!unknown.isEmpty() && !handoutsOf(bucket).isEmpty()) {
                handouts.add(Handout.of(unknown, ""));
            }
        }
    }

    /**
     * A hot bucket gains a guid when it rolls, or as a stub other first bytes, and so another name. A job that has
     * written files under the first name keeps to it, so that the new ones replace them.
     */
    Optional<String> originWhileHot(Bucket bucket, JobRun run) {
        return handoutsOf(bucket).stream()
                .filter(handout -> handout.scope().equals(scopeOfHotNames(run)))
                .findFirst()
                .map(Handout::origin);
    }

    /** Whether it is a stub that lacks its key, and may be of a hot bucket that the job has written and that is gone. */
    boolean mayHaveHadAnotherName(Bucket bucket, Listing listing, JobRun run) {
        return bucket.identity().isStub()
                && handoutsLike(bucket).stream()
                        .filter(handout -> handout.scope().equals(scopeOfHotNames(run)) && !handout.isOf(bucket))
                        .anyMatch(handout -> listing.buckets().stream().noneMatch(handout::isOf));
    }

    /** For a caller that keeps the history itself: the names of {@link #originWhileHot}, which outlast the run. */
    public String linesOfHotNames(JobRun run) {
        return handouts.all().stream()
                .filter(handout -> handout.scope().equals(scopeOfHotNames(run)))
                .map(Handout::toLine)
                .collect(Collectors.joining("\n"));
    }

    public List<String> fileLines() {
        return fileLines;
    }

    public void setFileLines(List<String> lines) {
        fileLines = lines;
    }

    public List<String> fileLinesUnderWay() {
        return fileLinesUnderWay;
    }

    public List<ReleasedRun> releasedRuns() {
        return releasedRuns;
    }

    public void add(Handout handout) {
        handouts.add(handout);
    }

    /** The times that this bucket has been handed out. */
    List<Handout> handoutsOf(Bucket bucket) {
        return handoutsLike(bucket).stream()
                .filter(handout -> handout.isOf(bucket))
                .toList();
    }

    /** With those that cannot be told from it. */
    List<Handout> handoutsLike(Bucket bucket) {
        return handouts.like(bucket);
    }

    /** The same for what other runs are at work on. */
    List<Handout> underWayLike(Bucket bucket) {
        return underWay.like(bucket);
    }

    @Override
    public @Nullable BucketIdentity identityOf(BucketCopy copy) {
        return handouts.identityOf(copy);
    }

    @Override
    public boolean hasBucketThatStartsLike(BucketIdentity identity) {
        return handouts.near(new Handout.Copy(0, 0, identity))
                .flatMap(handout -> handout.copies().stream())
                .anyMatch(then -> then.identity().startsLike(identity));
    }
}
