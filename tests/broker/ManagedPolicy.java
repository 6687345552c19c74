import java.util.Map;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.server.policy.CreateTopicPolicy;

/** Bounds the sizes of topics whose names start with "managed", as a managed service does. */
public class ManagedPolicy implements CreateTopicPolicy {
    public void validate(RequestMetadata request) {
        Map<String, String> configs = request.configs();
        if (!request.topic().startsWith("managed")) {
            return;
        }
        if (Long.parseLong(configs.getOrDefault("segment.bytes", "1073741824")) < 50 << 20) {
            throw new PolicyViolationException("segment.bytes must be at least 50 MiB");
        }
        if (Long.parseLong(configs.getOrDefault("max.message.bytes", "0")) > 8 << 20) {
            throw new PolicyViolationException("max.message.bytes must be at most 8 MiB");
        }
    }

    public void configure(Map<String, ?> configs) {}

    public void close() {}
}
