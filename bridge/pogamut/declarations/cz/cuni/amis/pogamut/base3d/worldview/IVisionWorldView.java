package cz.cuni.amis.pogamut.base3d.worldview;

import cz.cuni.amis.pogamut.base.communication.worldview.IWorldView;
import java.util.Map;

public interface IVisionWorldView extends IWorldView {
  <T> Map<?, T> getAllVisible(Class<T> kind);
}
