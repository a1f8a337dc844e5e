package io.thawless.archive;

import io.thawless.archive.internal.discovery.FoundCopy;
import io.thawless.archive.internal.discovery.Standing;
import io.thawless.archive.internal.identity.CopySet;
import io.thawless.archive.internal.identity.Folding;
import io.thawless.archive.internal.identity.Inspector;
import io.thawless.archive.internal.identity.Suspects;
import io.thawless.bucket.BucketIdentity;
import io.thawless.bucket.JournalStart;
import io.thawless.storage.ParallelReads;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The copies of an archive, gathered into buckets as far as a selection needs.
 *
 * @param sets the buckets that are selected, and those that had to be opened to be told from them
 * @param others the copies that are of no selected bucket, going by their names
 */
record FoldedCopies(List<CopySet> sets, List<FoundCopy> others) {
    /** @param known null if no more is to be opened than it takes to tell the buckets apart and name them */
    static FoldedCopies of(
            List<FoundCopy> found,
            Selection selection,
            @Nullable KnownCopies known,
            Inspector inspector,
            ParallelReads reads)
            throws IOException {
        List<FoundCopy> copies = known == null
                ? found
                : found.stream().map(copy -> recalled(copy, known)).toList();
        Set<FoundCopy> suspects = Suspects.among(copies, selection::wants);
        List<FoundCopy> toOpen = new ArrayList<>();
        List<FoundCopy> others = new ArrayList<>();
        List<CopySet> sets = new ArrayList<>();
        for (FoundCopy copy : copies) {
            boolean wanted = selection.wants(copy);
            if (suspects.contains(copy) || (wanted && (known != null || !isToldByItsName(copy, selection)))) {
                toOpen.add(copy);
            } else if (wanted) {
                sets.add(new CopySet(List.of(copy), List.of()));
            } else {
                others.add(copy);
            }
        }
        Map<Boolean, List<FoundCopy>> byIsShort =
                toOpen.stream().collect(Collectors.partitioningBy(Inspector::isShortRead));
        List<FoundCopy> opened = new ArrayList<>(
                reads.forShortReads().map(byIsShort.getOrDefault(true, List.of()), inspector::withStart));
        opened.addAll(reads.map(byIsShort.getOrDefault(false, List.of()), inspector::withStart));
        Predicate<FoundCopy> mustBeRead = needsItsContents(opened, selection, known == null ? KnownCopies.NONE : known);
        if (opened.stream().anyMatch(mustBeRead)) {
            opened = reads.map(opened, copy -> mustBeRead.test(copy) ? inspector.withContents(copy) : copy);
        }
        sets.addAll(Folding.fold(opened, inspector));
        return new FoldedCopies(sets, others);
    }

    /** Only a name with times is taken for the same copy as before: a hot bucket's or a loose journal's is used again. */
    private static FoundCopy recalled(FoundCopy copy, KnownCopies known) {
        BucketIdentity identity = copy.name().hasTimes() ? known.identityOf(copy.copy()) : null;
        if (identity == null || !identity.start().isKnown()) {
            return copy;
        }
        return copy.with(identity).with(copy.standing() == Standing.UNPROVEN ? Standing.READY : copy.standing());
    }

    /** Without a guid, a bucket is named after its first bytes. */
    private static boolean isToldByItsName(FoundCopy copy, Selection selection) {
        return !copy.name().guid().isEmpty() && copy.standing() == Standing.READY && selection.mayOverlap(copy.name());
    }

    /** Only the end of a packed file shows whether it has an open slice, which can put it in range or ahead of a copy. */
    private static Predicate<FoundCopy> needsItsContents(
            List<FoundCopy> opened, Selection selection, KnownCopies known) {
        Predicate<FoundCopy> partlySeen = copy -> copy.identity().openSliceEnd() == BucketIdentity.NOT_SEEN;
        Map<JournalStart, Long> copiesByStart = opened.stream().noneMatch(partlySeen)
                ? Map.of()
                : opened.stream()
                        .collect(Collectors.groupingBy(copy -> copy.identity().start(), Collectors.counting()));
        return partlySeen.and(copy -> !selection.mayOverlap(copy.name())
                || (known.identityOf(copy.copy()) == null
                        && (copiesByStart.getOrDefault(copy.identity().start(), 0L) > 1
                                || known.hasBucketThatStartsLike(copy.identity()))));
    }
}
