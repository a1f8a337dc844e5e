package io.thawless.nifi.processors.bucket;

import static io.thawless.nifi.processors.listing.DestinationProperties.FOLDER;
import static io.thawless.nifi.processors.listing.DestinationProperties.SPLUNK;

import io.thawless.archive.Selection;
import io.thawless.journal.Wildcards;
import io.thawless.nifi.FilterProperties;
import io.thawless.nifi.ParsingValidator;
import io.thawless.nifi.processors.hadoop.HadoopSettings;
import io.thawless.nifi.processors.listing.DestinationProperties;
import io.thawless.nifi.processors.listing.ListingState;
import io.thawless.nifi.processors.output.FileFormat;
import io.thawless.nifi.processors.output.JsonCompression;
import io.thawless.nifi.processors.validation.Validators;
import io.thawless.record.ColumnType;
import io.thawless.record.FieldList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.nifi.components.AllowableValue;
import org.apache.nifi.components.PropertyDescriptor;
import org.apache.nifi.components.Validator;
import org.apache.nifi.expression.ExpressionLanguageScope;
import org.apache.nifi.processor.util.StandardValidators;

/** The properties of ListSplunkBuckets. */
final class ListProperties {
    static final AllowableValue NOT_STATED = new AllowableValue(
            "Not Stated",
            "Not Stated",
            "There is no job. Buckets are listed whole, and the reader's own filters choose the events.");
    static final AllowableValue INVENTORY = new AllowableValue("Inventory", "Inventory", "The flow only counts.");
    static final AllowableValue OTHER = new AllowableValue(
            "Other", "Other", "The flow sends somewhere else, such as to Kafka, which is treated as Splunk is.");

    static final PropertyDescriptor ARCHIVE_PATH = named("Archive Path", """
                    The top of the archive, or one bucket, packed file or journal: a local path, or a URL such as \
                    hdfs://namenode/frozen or s3://bucket/prefix. In a cluster, every node must reach it by this name.""")
            .required(true)
            .addValidator(StandardValidators.NON_BLANK_VALIDATOR)
            .addValidator(Validators.EXPRESSIONS)
            .expressionLanguageSupported(ExpressionLanguageScope.ENVIRONMENT)
            .build();

    static final PropertyDescriptor DESTINATION = named(DestinationProperties.CHOICE, """
                    Where the flow takes the events. With the archive and the search, that makes the job, which each \
                    FlowFile then carries. Connect the relationship plan, and the flow's ends, to ReportSplunkJob.""")
            .required(true)
            .allowableValues(NOT_STATED, SPLUNK, FOLDER, INVENTORY, OTHER)
            .defaultValue(NOT_STATED)
            .build();

    static final PropertyDescriptor INDEXES = named("Indexes", """
                    Lists only the indexes that match one of these comma-separated names, in which * stands for any \
                    text. A name that matches no index is an error, and then nothing is listed.""")
            .addValidator(new ParsingValidator(Wildcards::parse))
            .build();

    static final PropertyDescriptor EARLIEST_TIME = new PropertyDescriptor.Builder()
            .fromPropertyDescriptor(FilterProperties.EARLIEST_TIME)
            .description("""
                    Only the events from this date, time or epoch second on, in UTC unless it has an offset. A job also \
                    takes a relative time, such as -30d@d. Without a job it only leaves out whole buckets, so give the \
                    reader the same time.""")
            .build();

    static final PropertyDescriptor LATEST_TIME = new PropertyDescriptor.Builder()
            .fromPropertyDescriptor(FilterProperties.LATEST_TIME)
            .description("Only the events before this time, written like Earliest Time.")
            .build();

    static final PropertyDescriptor DESTINATION_NAME = named(
                    "Destination Name", "Any name for where the events go. Under a new name, all of them go again.")
            .required(true)
            .addValidator(StandardValidators.NON_BLANK_VALIDATOR)
            .dependsOn(DESTINATION, OTHER)
            .build();

    static final PropertyDescriptor OUTPUT_DIRECTORY = forJobs(named("Output Directory", """
                    The folder that the flow writes its files to, whose _report folder gets the report. If it writes \
                    none, the folder for the report itself. It is plain text: a local path or a URL."""))
            .addValidator(Validator.VALID)
            .build();

    static final PropertyDescriptor OUTPUT_FORMAT = named("Output Format", """
                    What files the flow writes. ExportSplunkBucket takes it from the job, and the listing stops if the \
                    Output Directory holds files that do not go with these.""")
            .required(true)
            .allowableValues(FileFormat.class)
            .defaultValue(FileFormat.OTHER)
            .dependsOn(DESTINATION, FOLDER)
            .build();

    static final PropertyDescriptor JSON_COMPRESSION = named("JSON Compression", "How each file is compressed.")
            .required(true)
            .allowableValues(JsonCompression.class)
            .defaultValue(JsonCompression.NONE)
            .dependsOn(OUTPUT_FORMAT, FileFormat.JSON_LINES)
            .build();

    static final PropertyDescriptor ADDED_FIELDS = named("Added Fields", """
                    Indexed or extracted fields that get columns of their own, each with an optional type and name, as \
                    in: status:int, user, src as client. The types are string, int, long, double, boolean and array. A \
                    value that does not fit is null in its column, and the report counts it.""")
            .addValidator(new ParsingValidator(fields -> FieldList.parse(fields, ColumnType.STRING)))
            .dependsOn(OUTPUT_FORMAT, FileFormat.JSON_LINES, FileFormat.PARQUET)
            .build();

    static final PropertyDescriptor RUN_AGAIN = forJobs(DestinationProperties.RUN_AGAIN);
    static final PropertyDescriptor INCLUDE_DELETED = forJobs(FetchSplunkBucket.INCLUDE_DELETED);
    static final PropertyDescriptor SALVAGE = forJobs(FetchSplunkBucket.SALVAGE);

    static final PropertyDescriptor INCLUDE_HOT = named("Include Hot Buckets", """
                    Whether to list buckets that were still being written. One is listed again when it has grown or \
                    rolled. A job that sends then sends only its new events.""")
            .required(true)
            .allowableValues("true", "false")
            .defaultValue("false")
            .build();

    static final PropertyDescriptor ARCHIVE_LAYOUT = named("Archive Layout", """
                    Which of the folders below Archive Path is the index, as in {index}/{host} or */{index}. Set it when \
                    the listing stops because the archive does not show that.""")
            .addValidator(new ParsingValidator(Selection.ALL::withLayout))
            .build();

    static final PropertyDescriptor INDEX_NAME = named(
                    "Index Name",
                    "The index of every bucket. Set it when the path holds one index and does not say which.")
            .addValidator(Validator.VALID)
            .build();

    static final PropertyDescriptor INDEX_PATTERN = named("Index Pattern", """
                    A regular expression that finds the index in a bucket's path, as its first group: /frozen/([^/]+)/. \
                    Where it does not match, the layout decides.""")
            .addValidator(new ParsingValidator(Selection.ALL::withIndexPattern))
            .build();

    static final PropertyDescriptor BUCKETS_PER_RUN = named("Buckets per Run", """
                    The most FlowFiles from one run. The following runs hand out the rest without searching the archive \
                    again. Lower it to pace a flow; each FlowFile takes heap until the run ends. It has no effect in \
                    bin/flow run.""")
            .required(true)
            .defaultValue("10000")
            .addValidator(StandardValidators.POSITIVE_INTEGER_VALIDATOR)
            .build();

    static final List<PropertyDescriptor> ALL = Stream.of(
                    List.of(ARCHIVE_PATH, DESTINATION),
                    DestinationProperties.OF_SPLUNK,
                    List.of(DESTINATION_NAME, OUTPUT_DIRECTORY, OUTPUT_FORMAT, JSON_COMPRESSION, ADDED_FIELDS),
                    List.of(INDEXES, EARLIEST_TIME, LATEST_TIME),
                    FilterProperties.ALL.stream()
                            .filter(filter -> !filter.equals(EARLIEST_TIME) && !filter.equals(LATEST_TIME))
                            .map(ListProperties::forJobs)
                            .toList(),
                    List.of(
                            INCLUDE_HOT,
                            INCLUDE_DELETED,
                            SALVAGE,
                            RUN_AGAIN,
                            ARCHIVE_LAYOUT,
                            INDEX_NAME,
                            INDEX_PATTERN),
                    List.of(BUCKETS_PER_RUN, ListingState.MAP_CACHE),
                    HadoopSettings.PROPERTIES)
            .flatMap(List::stream)
            .toList();

    private ListProperties() {}

    private static PropertyDescriptor.Builder named(String name, String description) {
        return new PropertyDescriptor.Builder().name(name).description(description);
    }

    private static PropertyDescriptor.Builder forJobs(PropertyDescriptor.Builder property) {
        return property.dependsOn(DESTINATION, SPLUNK, FOLDER, INVENTORY, OTHER);
    }

    private static PropertyDescriptor forJobs(PropertyDescriptor property) {
        return forJobs(new PropertyDescriptor.Builder().fromPropertyDescriptor(property))
                .build();
    }
}
